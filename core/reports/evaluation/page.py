"""An evaluation as one HTML file that needs nothing from outside it."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from core.cohorts.cohort import Cohort
from core.learning.card import Card
from core.learning.evaluation import Evaluation
from core.reports.charts import evaluation as charts
from core.reports.charts import style
from core.reports.evaluation import tables

if TYPE_CHECKING:
    from core.learning.dataset import Dataset

_USUAL_PREVALENCES = (0.05, 0.2, 0.5)


def evaluation_html(
    evaluation: Evaluation,
    dataset: Dataset | Card,
    cohort: Cohort,
    prevalence: float | None = None,
) -> str:
    """A model's card can stand in for the dataset that it learnt from."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    leading = tables.leading_method(evaluation)
    return environment.get_template("page.html").render(
        evaluation=evaluation,
        dataset=dataset,
        cohort=cohort,
        leading=leading,
        methods=sorted(evaluation.methods.items(), key=lambda item: item[0] is not leading),
        prevalences=(prevalence,) if prevalence else _USUAL_PREVALENCES,
        tables=tables,
        charts=charts,
        style=style,
        plotly=get_plotlyjs(),
        version=version("cogvox"),
    )
