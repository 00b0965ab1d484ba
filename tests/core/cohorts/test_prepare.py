import numpy as np
import pytest

from core.cohorts.extraction import Extraction
from core.cohorts.prepare import load_dataset, measure_cohort
from core.errors import InputError
from core.tasks import Task
from tests.support.corpora import write


@pytest.fixture
def table(tmp_path):
    """Six people for each label. `columns` maps a heading to a function of the person's number."""

    def build(labels=("control", "dementia"), more="", **columns):
        columns = {"hnr_db": lambda n: n} | columns
        rows = [
            ",".join([f"P{n}", labels[n // 6], *(str(cell(n)) for cell in columns.values())])
            for n in range(6 * len(labels))
        ]
        return write(
            tmp_path / "c.csv", "\n".join([",".join(["participant,label", *columns]), *rows, more])
        )

    return build


@pytest.mark.parametrize(
    ("labels", "positive", "name", "people"),
    [
        (["Control", "Parkinson"], [], "Parkinson", 6),
        (["HC", "ProbableAD", "possibleAD", "MCI"], [], "dementia", 12),
        (["control.", "ProbableAD", "MCI"], ["mci"], "MCI", 6),
        (["control", "ProbableAD", "MCI", "Other"], ["MCI", "dementia"], "MCI or ProbableAD", 12),
        (["control", "MCI+", "MCI-"], ["MCI+"], "MCI+", 6),
    ],
)
def test_the_positive_labels_become_one_group(table, labels, positive, name, people):
    cohort, dataset = load_dataset(table(labels), positive=positive)
    assert (dataset.positive, dataset.labels.sum()) == (name, people)
    assert len(cohort.left_out) == 6 * len(labels) - 6 - people


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["control"]}, "one class only"),
        ({"labels": ["0", "1"]}, r"no control group: its labels are 0 \(first in c.csv, row 2"),
        ({"labels": ["control", "MCI", "Vascular"]}, "MCI.*row 8.*Vascular.*row 14.*--positive"),
        ({"labels": ["control"], "more": "Q,dementia,1"}, "too few people in the dementia group"),
        ({"labels": ["", "NA"]}, "row 2 and 11 more: It has no label"),
        ({"more": ",control,1"}, 'row 14, column "participant"'),
        ({"mmse": lambda n: 31 * (n == 3)}, 'row 5, column "mmse": "31" is above 30'),
        ({"jitter_rap_pct": lambda n: -999}, "row 2.*below 0"),
        ({"sex": lambda n: n % 2}, "row 2.*is a code.*female or male"),
        ({"task": lambda n: "reading"}, "row 2.*not one of: picture"),
        ({"task": lambda n: ("vowel", "animals")[n % 2]}, "--task among: animals, vowel"),
        (
            {"split": lambda n: "train", "more": "p1,control,1,Test"},
            r"P1 is in the training split \(c.csv, row 3\).*\(c.csv, row 14\)",
        ),
        ({"analysis_version": lambda n: 1 + (n > 8)}, "version is 2 in c.csv, row 11 but 1 in"),
        ({"transcript_source": lambda n: ("automatic", "hand-coded")[n % 2]}, "in one way"),
    ],
)
def test_a_bad_cohort_is_refused_with_the_cause(table, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(table(**options))


def test_an_unknown_positive_label_lists_the_known_ones(table):
    with pytest.raises(InputError, match="Its conditions are: dementia"):
        load_dataset(table(), positive=["MCI"])


def test_a_table_needs_recordings_or_measures(tmp_path):
    with pytest.raises(InputError, match='no "audio" column'):
        load_dataset(write(tmp_path / "c.csv", "participant,label,age\n1,control,70"))


def test_too_few_people_are_refused_before_any_audio_is_read(tmp_path):
    path = write(tmp_path / "c.csv", "participant,label,audio\n1,control,a.wav\n2,dementia,b.wav")
    with pytest.raises(InputError, match="too few people"):
        load_dataset(path, progress=lambda *_: pytest.fail("extraction began"))


def test_a_missing_mmse_or_measure_keeps_the_row(table):
    path = table(mmse=lambda n: n or "NA", f0_sd_hz=lambda n: n or "")
    cohort, dataset = load_dataset(path)
    assert not cohort.left_out
    assert np.isnan(dataset.numbers(["mmse", "f0_sd_hz"])).sum(axis=0).tolist() == [1, 1]


def test_headings_may_be_the_names_that_people_see(table):
    path = table(**{"Mean pitch (Hz)": lambda n: 120, "Gender": lambda n: "M", "Site": str})
    cohort, dataset = load_dataset(path)
    assert dataset.table.loc[0, ["f0_mean_hz", "sex"]].tolist() == [120, "male"]
    assert cohort.notes == ("Columns not used: Site.",)


def test_a_model_takes_one_task_and_extraction_all(table):
    path = table(["control", "dementia"] * 2, task=lambda n: "Picture" if n < 12 else "Letter F")
    cohort, dataset = load_dataset(path)
    assert (dataset.task, len(cohort.left_out)) == (Task.PICTURE, 12)
    assert load_dataset(path, task=Task.LETTER_F)[1].table["hnr_db"].min() == 12
    assert len(measure_cohort(path).entries) == 24


def test_one_recording_under_two_names_is_used_once(table):
    voice = dict.fromkeys(["f0_mean_hz", "jitter_local_pct", "shimmer_local_pct"], lambda n: 1)
    cohort, _ = load_dataset(table(more="Q,control,3,1,1,1\nP4,control,4,1,1,1", **voice))
    [copy] = cohort.left_out
    assert copy.participant == "Q"
    assert "same recording as c.csv, row 5" in copy.reason


def test_options_hold_for_a_table_that_is_already_measured(table):
    path = table(word_count=lambda n: 50 + n, transcript_source=lambda n: "automatic")
    _, dataset = load_dataset(path, Extraction(voice_only=True))
    assert "word_count" not in dataset.table
    assert dataset.transcript_source is None
    for how in (Extraction(compare=True), Extraction(corpus_transcripts=True)):
        with pytest.raises(InputError, match="was measured without"):
            load_dataset(path, how)


@pytest.mark.parametrize("split", ["test", "val"])
def test_an_ignored_split_is_not_read(table, split):
    path = table(split=lambda n: "train", more=f"P1,control,1,{split}")
    cohort, dataset = load_dataset(path, use_split=False)
    assert (len(cohort.entries), dataset.in_test.any(), cohort.notes) == (13, False, ())


@pytest.mark.parametrize(
    ("names", "people"),
    [("007 7 7.0", 1), ("Q01 q1 Q001", 1), ("0 00", 1), ("1 10 100 101 11", 5), ("1-11 11-1", 2)],
)
def test_case_and_leading_zeros_make_no_other_person(table, names, people):
    more = "\n".join(f"{name},control,1" for name in names.split())
    assert load_dataset(table(more=more))[0].participants == 12 + people


@pytest.mark.parametrize(("row", "fact"), [("dementia,1,F", "label"), ("control,1,M", "sex")])
def test_like_names_that_contradict_each_other_are_refused(table, row, fact):
    with pytest.raises(InputError, match=rf'"P1" .*row 3.*"P01" .*row 14.*differ in {fact}'):
        load_dataset(table(sex=lambda n: "F", more=f"P01,{row}"))
    assert load_dataset(table(sex=lambda n: "F", more=f"P1,{row}"))[0].participants == 12


def as_windows_csv(path):
    path.write_bytes(path.read_text("utf-8").encode("cp1252"))
    return path


def test_an_older_encoding_matters_only_where_it_is_read(table):
    clean = load_dataset(table())[1]
    cohort, dataset = load_dataset(as_windows_csv(table(**{"Größe (cm)": lambda n: "Zürich"})))
    assert dataset.table.equals(clean.table)
    assert cohort.notes == ("Columns not used: Gr\ufffd\ufffde (cm).",)
    with pytest.raises(InputError, match=r'row 14, column "participant".*CSV UTF-8'):
        load_dataset(as_windows_csv(table(more="Müller,control,1")))
    with pytest.raises(InputError, match=r"heading of column 4.*CSV UTF-8"):
        load_dataset(as_windows_csv(table(**{"Jitter absolute (\u00b5s)": str})))
