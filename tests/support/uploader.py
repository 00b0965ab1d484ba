"""Files uploads as the page does, until it is killed. It prints each seed before and after."""

import sys
from datetime import date
from pathlib import Path

from core.audio.encode import encode
from core.clinic.clinic import Clinic
from core.clinic.uploads import Upload, add_upload
from core.settings import read_settings
from core.tasks import Task
from tests.support.sounds import vowel

UPLOADS = 20


def upload_of(seed):
    return Upload(encode(vowel(2, seed=seed), "wav"), date(2024, 6, 1), Task.VOWEL)


if __name__ == "__main__":
    folder, patient_id, first = sys.argv[1:]
    clinic = Clinic.open(Path(folder), read_settings().database)
    ready = {seed: upload_of(seed) for seed in range(int(first), int(first) + UPLOADS)}
    for seed, upload in ready.items():
        print("sent", seed, flush=True)
        add_upload(clinic, patient_id, upload)
        print("saved", seed, flush=True)
