import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import analysis, features, pages, visits
from benchmarks.speed.bench import Bench

PARTS = {
    part.__name__: part
    for part in (
        analysis.voice,
        analysis.library,
        analysis.command,
        visits.dashboard,
        pages.pages,
        features.features,
        features.evaluate,
        analysis.length,
        analysis.extract,
    )
}

parser = argparse.ArgumentParser(description="Time Cogvox, on a computer that does nothing else.")
parser.add_argument("parts", nargs="*", help=f"Of {', '.join(PARTS)}. By default, all.")
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--work", type=Path, help="Keep the large clinic here between runs: 5 GB.")
parser.add_argument("--cohort-size", type=int, default=500, help="How many to extract.")
chosen = parser.parse_args()
with tempfile.TemporaryDirectory() as work:
    bench = Bench(chosen.data, chosen.work or Path(work), chosen.cohort_size)
    bench.work.mkdir(parents=True, exist_ok=True)
    for name in chosen.parts or PARTS:
        PARTS[name](bench)
