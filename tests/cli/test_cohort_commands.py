import json

import pytest
from typer.testing import CliRunner

from cli.app import app
from core.learning.bundle import read_card
from tests.support.corpora import measured_cohort

QUICK = ("--method", "cpca-lr", "--folds", "3")
VOICES = {"people": 40, "inputs": ["voice"]}


def cogvox(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def cohort(tmp_path):
    path = measured_cohort(tmp_path / "c.csv", "[bold]x[/red]:dog:", signal={"voice": 4}, **VOICES)
    path.write_text(path.read_text().replace("control", "", 1))
    return path


def test_json_is_alone_on_standard_output_and_an_extracted_table_gives_the_same(cohort, tmp_path):
    options = (*QUICK, "--json", "--prevalence", 0.1, "--report", tmp_path / "report")
    run = cogvox("evaluate", cohort, *options)
    found = json.loads(run.stdout)
    assert (found["participants"], found["recordings"]) == (39, 39)
    result = found["methods"]["cpca-lr"]
    assert 0.8 < result["auc_ci"][0] <= result["auc"]
    assert result["predictive_values"]["negative"] > 0.9
    assert set(found["controls"]) == {"age_sex", "shuffled"}
    assert found["left_out"][0]["reason"] == "It has no label."
    assert "It has no label." in run.stderr
    assert "PPV at 10%" in (tmp_path / "report" / "index.html").read_text(encoding="utf-8")

    assert "Recordings: 39" in cogvox("extract", cohort, "--out", tmp_path / "t.csv").stdout
    again = json.loads(cogvox("evaluate", tmp_path / "t.csv", *options).stdout)
    assert (again["methods"], again["controls"]) == (found["methods"], found["controls"])


def test_tables_for_a_person_keep_a_label_as_text(cohort):
    text = cogvox("evaluate", cohort, *QUICK, "--paper-tables", "--seed", 3).stdout
    for part in ("[bold]x[/red]:dog:", "Age and sex alone", "S4 test", "seed 3", "left out: 1"):
        assert part in text


def test_the_scenario_and_the_protocol_reach_the_evaluation(cohort):
    def found(*options):
        return json.loads(cogvox("evaluate", cohort, *QUICK, "--json", *options).stdout)

    assert found("--scenario", "S4")["methods"] != found()["methods"]
    assert "leave-one-participant-out" in found("--leave-one-out")["protocol"]
    assert "left out" in str(cogvox("evaluate", cohort, "--without-sound", *QUICK).exception)


def test_train_gives_the_command_that_activates_a_good_model(cohort, tmp_path):
    out = tmp_path / "my model"
    text = cogvox("train", cohort, "--out", out, *QUICK).stdout
    assert f'cogvox serve --model "{out}"' in text
    assert read_card(out).id in text
    assert "may have learnt the recording room" in text


@pytest.mark.parametrize("command", ["extract", "evaluate", "train"])
def test_a_split_that_cannot_be_used_can_be_ignored(cohort, tmp_path, command):
    header, *rows = cohort.read_text().splitlines()
    cohort.write_text("\n".join([f"{header},split", *(f"{row},val" for row in rows)]))
    out = ("--out", tmp_path / "out.csv")
    options = {"extract": out, "evaluate": QUICK, "train": out + QUICK}[command]
    assert "train, test" in str(cogvox(command, cohort, *options).exception)
    assert cogvox(command, cohort, *options, "--ignore-split").exit_code == 0


def test_train_says_why_a_clinic_would_refuse_a_model(tmp_path):
    noise = measured_cohort(tmp_path / "c.csv", **VOICES)
    text = cogvox("train", noise, "--out", tmp_path / "model", *QUICK).stdout
    assert "can't be activated" in text
    assert "cogvox serve" not in text


def test_extract_never_overwrites_the_cohort(cohort):
    before = cohort.read_bytes()
    assert "would overwrite" in str(cogvox("extract", cohort, "--out", cohort).exception)
    assert cohort.read_bytes() == before


def test_a_prevalence_in_per_cent_is_refused_at_once(cohort):
    assert cogvox("evaluate", cohort, "--prevalence", 10).exit_code == 2


def test_age_does_better_than_the_voice_on_the_parkinson_vowels(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path))
    run = cogvox("evaluate", shared / "parkinson-vowels" / "cohort.csv", "--method", "cpca-lr")
    assert "81 recordings of 81 participants" in run.stdout
    assert "age and sex alone do better" in run.stdout
    assert "Measuring 81 recordings" in run.stderr
