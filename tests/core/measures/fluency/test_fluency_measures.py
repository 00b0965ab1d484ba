from core.measures.catalogue import Group, measures_for
from core.measures.fluency.measures import QUARTER_KEYS, clusters_of, fluency_measures
from core.measures.fluency.score import score_fluency
from core.tasks import Task
from tests.support.spoken import spoken


def test_a_sheet_that_can_be_checked_by_hand():
    # s:  1    7    13   | 19    25     | 31     37   43       | 49
    said = "cow, pig, sheep, lion, zebra, table, cow, kouprey, wasp"
    sheet = score_fluency(spoken(said, 1.0, step_s=6), Task.ANIMALS, duration_s=60)
    assert clusters_of(sheet) == [["cow", "pig", "sheep"], ["lion", "zebra"], ["cow"], ["wasp"]]
    assert fluency_measures(sheet).values == {
        "fluency_correct": 6,
        "fluency_repetitions": 1,
        "fluency_intrusions": 1,
        "fluency_undecided": 1,
        "fluency_time_s": 60,
        **dict(zip(QUARTER_KEYS, (3, 2, 0, 1), strict=True)),
        "fluency_clusters": 2,
        "fluency_cluster_size": 0.75,
        "fluency_switches": 3,
    }


def test_letter_clusters_share_a_start_a_rhyme_or_all_but_a_vowel():
    sheet = score_fluency(spoken("flag, flute, fight, fright, fat, fit, foam"), Task.LETTER_F)
    assert clusters_of(sheet) == [["flag", "flute"], ["fight", "fright"], ["fat", "fit"], ["foam"]]


def test_time_that_was_not_recorded_is_withheld():
    sheet = score_fluency(spoken("cow, pig", 1.0), Task.ANIMALS, duration_s=31)
    assert fluency_measures(sheet).withheld == dict.fromkeys(
        QUARTER_KEYS[2:], "only 31 s were recorded"
    )


def test_untimed_text_is_counted_and_every_catalogue_row_is_answered():
    measured = fluency_measures(score_fluency(spoken("cow"), Task.ANIMALS))
    rows = {row.key for row in measures_for(Task.ANIMALS) if row.group is Group.TASK_SCORE}
    assert measured.values["fluency_correct"] == 1
    assert set(QUARTER_KEYS) < measured.withheld.keys()
    assert measured.values.keys() | measured.withheld.keys() == rows
