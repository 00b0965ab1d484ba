import pytest
from playwright.sync_api import expect, sync_playwright

from core.cohorts.prepare import load_dataset
from core.learning.evaluate import evaluate
from core.learning.methods import Method, Protocol
from core.reports.charts.evaluation import auc_figure, confusion_figure
from core.reports.evaluation import tables
from core.reports.evaluation.page import evaluation_html
from tests.support.corpora import measured_cohort
from tests.support.needs import program

LABEL = "</script><a href='x'>it's</a> & <img src=x>"


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "made-up.csv"
    measured_cohort(path, LABEL, people=30, signal={"timing": 3}, mmse=True)
    cohort, dataset = load_dataset(path)
    methods = [Method.CPCA_MLP, Method.COMBINED, Method.ENSEMBLE_HARD]
    return evaluate(dataset, methods, Protocol(folds=2)), dataset, cohort


def test_tables_and_figures_hold_the_evaluations_own_numbers(findings):
    evaluation = findings[0]
    result = evaluation.methods[Method.CPCA_MLP]
    table = tables.results_table(evaluation)
    row = dict(zip(table.columns, table.rows[0], strict=True))
    assert row["Recall"] == "{:.2f}\n{:.2f}-{:.2f}".format(result.recall, *result.recall_ci)
    methods, controls = auc_figure(evaluation).data
    assert methods.x[0] + methods.error_x.array[0] == pytest.approx(result.auc_ci[1])
    assert controls.y == ("Age and sex alone", "The silent stretches alone", "Shuffled labels")
    [shares] = confusion_figure(result.confusion, LABEL).data
    assert (shares.z[0][0], shares.z[1][1]) == pytest.approx((result.specificity, result.recall))


def test_the_report_draws_itself_with_no_request_and_keeps_text_as_text(findings, tmp_path):
    report = tmp_path / "index.html"
    report.write_text(evaluation_html(*findings, prevalence=0.1), encoding="utf-8")
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(report.as_uri())
        page.locator("summary", has_text="cpca-mlp").click()
        for title in ("ROC curve", "Calibration", "Confusion matrix", "Learning curves: Voice"):
            expect(page.locator(f"[aria-label='{title}'] .main-svg").first).to_be_visible()
        text = page.inner_text("main")
        assert page.locator("main a, main img").count() == 0
        assert LABEL in page.locator("[aria-label='Confusion matrix']").first.text_content()
    assert (requests, errors) == ([report.as_uri()], [])
    verdict = findings[0].methods[Method.COMBINED].verdict.sentence
    for part in (verdict, "Tay et al.", "Sarawgi et al.", "PPV at 10%", "Predicted MMSE", "Women"):
        assert part in text
