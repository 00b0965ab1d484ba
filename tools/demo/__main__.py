import argparse
import shutil
import tempfile
from pathlib import Path

from core.clinic.backup import write_backup
from core.clinic.clinic import Clinic
from core.clinic.demo import DEMO_CLINIC
from core.clinic.models import install
from core.clinic.preferences import set_preferences
from core.clinic.scores import rescore_some
from core.learning.bundle import save_bundle
from core.learning.methods import Method
from core.learning.shipped import DEMO_BUNDLE
from core.learning.train import train
from core.settings import Settings
from tools.demo.clinic import CLINICIAN, fill
from tools.demo.cohort import demo_dataset

parser = argparse.ArgumentParser(description="Rebuild the demo model and clinic in models/.")
parser.add_argument(
    "--work",
    type=Path,
    default=Settings().cache_dir / "demo",
    help="Where the synthesised audio is kept between runs.",
)
work = parser.parse_args().work

dataset = demo_dataset(work / "cohort")
ensemble, combined = (train(dataset, each) for each in (Method.ENSEMBLE_SOFT, Method.COMBINED))
shutil.rmtree(DEMO_BUNDLE, ignore_errors=True)
save_bundle(combined, DEMO_BUNDLE)

with tempfile.TemporaryDirectory() as folder:
    clinic = Clinic.open(Path(folder), is_demo=True).acting_as(CLINICIAN)
    set_preferences(clinic, clinic_name="Demo clinic", clinician=CLINICIAN)
    fill(clinic, work / "patients")
    for model in (ensemble, combined):
        install(clinic, model)
        while rescore_some(clinic):
            pass
    DEMO_CLINIC.unlink(missing_ok=True)
    write_backup(clinic, DEMO_CLINIC)
    clinic.close()
print(combined.card.verdict)
