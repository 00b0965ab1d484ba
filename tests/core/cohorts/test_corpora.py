import pytest

from core.cohorts.read import read_cohort
from core.cohorts.selection import select_groups
from core.errors import InputError
from tests.support import corpora


def facts(cohort):
    return [(e.participant, e.label, e.age, e.sex, e.mmse, e.split) for e in cohort.entries]


def reasons(cohort):
    return {item.participant: item.reason for item in cohort.left_out}


def test_pitt_is_labelled_by_its_headers_and_says_who_is_left_out(tmp_path):
    cohort = select_groups(read_cohort(corpora.pitt(tmp_path)))
    assert facts(cohort) == [
        ("002", "control", 70, "female", 29, None),
        ("002", "control", 71, "female", None, None),
        ("172", "control", None, None, 29, None),
        ("001", "dementia", 70, "male", 29, None),
        ("172", "dementia", 70, "female", 20, None),
    ]
    assert reasons(cohort) == {
        "016": "It is labelled MCI; see --positive.",
        "017": "It has no label.",
        "018": "It has no .cha file, whose header gives the diagnosis.",
    }
    assert "fluency" in cohort.notes[0]


def test_pitt_audio_is_paired_by_name_across_trees(tmp_path):
    for entry in read_cohort(corpora.pitt(tmp_path)).entries:
        assert entry.sources.audio.name == f"{entry.sources.transcript.stem}.mp3"
        assert entry.sources.audio.parent.name == "cookie"


def test_audio_behind_a_link_is_found_and_a_loop_of_links_ends(tmp_path):
    root = corpora.pitt(tmp_path / "Pitt")
    (root / "media").rename(tmp_path / "disk")
    (root / "media").symlink_to(tmp_path / "disk")
    (root / "transcripts" / "up").symlink_to(root)
    assert [bool(entry.sources.audio) for entry in read_cohort(root).entries] == [True] * 7


def test_adress_has_its_official_split(tmp_path):
    cohort = read_cohort(corpora.adress(tmp_path))
    assert facts(cohort) == [
        ("S001", "control", 74, "male", None, "train"),
        ("S002", "control", 62, "female", 30, "train"),
        ("S079", "dementia", 68, "male", 11, "train"),
        ("S160", "control", 63, "female", 28, "test"),
        ("S161", "dementia", 55, "male", 17, "test"),
    ]
    assert all(e.sources.audio.stem == e.sources.transcript.stem for e in cohort.entries)


def test_adress_without_test_labels_leaves_the_test_set_out(tmp_path):
    cohort = select_groups(read_cohort(corpora.adress(tmp_path, test_labels=False)))
    assert reasons(cohort) == {"S160": "It has no label.", "S161": "It has no label."}
    assert "separate file" in cohort.notes[0]


def test_adresso_joins_its_tables_and_skips_the_progression_task(tmp_path):
    cohort = read_cohort(corpora.adresso(tmp_path))
    assert facts(cohort) == [
        ("adrsdt1", "dementia", None, None, 14, "test"),
        ("adrso002", "control", None, None, 29, "train"),
        ("adrso024", "dementia", None, None, 20, "train"),
    ]
    assert all(e.sources.segmentation.stem == e.participant for e in cohort.entries)
    assert cohort.age_matched


def test_a_file_in_the_wrong_groups_folder_is_not_guessed_at(tmp_path):
    corpora.write(corpora.adress(tmp_path) / "train/transcription/cd/S001.cha")
    assert "different groups" in reasons(read_cohort(tmp_path))["S001"]


def test_two_corpora_are_not_mixed(tmp_path):
    corpora.pitt(tmp_path / "a")
    corpora.adress(tmp_path / "b")
    with pytest.raises(InputError, match="Pitt and ADReSS, which share people"):
        read_cohort(tmp_path)


def test_another_folder_is_told_to_give_its_table(tmp_path):
    corpora.write(tmp_path / "people.csv")
    with pytest.raises(InputError, match=r"not laid out as.*people\.csv"):
        read_cohort(tmp_path)


@pytest.mark.parametrize(
    ("others", "paired"),
    [
        (["Control-audio/cookie/001-0.mp3"], 0),
        (["media/Cookie theft/001-0.mp3", "media/fluency/001-0.mp3"], 0),
        (["audio/001-0.mp3"], 0),
        (["Dementia-audio/cookie/001-0.mp3", "Control-audio/cookie/001-0.mp3"], 1),
        (["Control-audio/fluency/001-0.mp3"], None),
        (["audio/001-0.mp3", "Control/fluency/001-0.cha"], None),
        (["a/001-0.mp3", "b/001-0.mp3"], None),
    ],
)
def test_pitt_audio_is_paired_wherever_name_and_task_leave_no_doubt(tmp_path, others, paired):
    corpora.write(tmp_path / "Control/cookie/001-0.cha", corpora.chat())
    paths = [corpora.write(tmp_path / name) for name in others]
    [entry] = read_cohort(tmp_path).entries
    assert entry.sources.audio == (None if paired is None else paths[paired])
