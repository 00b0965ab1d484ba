"""The demo model that ships with Cogvox."""

from pathlib import Path

from core.learning.bundle import load_bundle
from core.learning.model import Model

MODELS_FOLDER = Path(__file__).parents[2] / "models"
DEMO_BUNDLE = MODELS_FOLDER / "demo-bundle"


def open_model(source: Path) -> Model:
    """Load a bundle's folder or zip file; the bare name `demo` is the demo model."""
    return load_bundle(DEMO_BUNDLE if source == Path("demo") else source)
