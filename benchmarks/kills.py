"""Kill the server or its workers at random moments, and check that nothing is lost or doubled."""

import itertools
import os
import tempfile
from pathlib import Path

from benchmarks.speech_material import arguments
from tests.support.kills import Ordeal


def main():
    parser = arguments(__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ.setdefault("COGVOX_WHISPER", "openai/whisper-base")
    speech = (options.data / "containers" / "61-70968-0000.flac").read_bytes()
    with (
        tempfile.TemporaryDirectory() as folder,
        Ordeal(Path(folder) / "clinic", seed=options.seed) as ordeal,
    ):
        rounds = [
            ordeal.during_recording,
            lambda: ordeal.during_analysis("server"),
            ordeal.during_upload,
            lambda: ordeal.during_analysis("workers"),
            lambda: ordeal.during_analysis("workers", speech),
            lambda: ordeal.during_analysis("server", speech),
            ordeal.during_upload,
            ordeal.during_recording,
            lambda: ordeal.during_training("server"),
            lambda: ordeal.during_training("workers"),
        ]
        for kill in itertools.islice(itertools.cycle(rounds), options.kills):
            kill()
            print(".", end="", flush=True)
        recordings, models = ordeal.check()
    print()
    for (work, victim), count in sorted(ordeal.kills.items()):
        print(f"{count:4} kills of the {victim} during {work}")
    print(f"All {recordings} recordings and {models} models are there once. No worker was left.")


if __name__ == "__main__":
    main()
