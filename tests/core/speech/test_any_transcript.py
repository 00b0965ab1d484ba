"""Whatever is done to a transcript file, it is measured or refused with a message."""

import math
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.pipeline import analyze
from core.errors import InputError
from core.speech.formats import to_chat, to_textgrid
from tests.support.hearings import interview

SAMPLES = {
    "a.cha": to_chat(interview().transcript),
    "a.TextGrid": to_textgrid(interview()),
    "a.txt": "Examiner: What do you see?\nPatient: Um, a boy, a boy.\n[0:12] Patient: Yes.",
}
MARKS = [*'\n\t\x15_"=:<>[]()&+@*%.-0', "-1", "1e999", "nan", "9" * 30, "[/]", "*PAR:\t", "@End"]
EDITS = st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(MARKS) | st.text(max_size=6))


@settings(max_examples=400)
@given(st.sampled_from(sorted(SAMPLES)), st.lists(EDITS, min_size=1, max_size=4))
def test_a_damaged_transcript_gives_a_result_or_a_clear_error(tmp_path_factory, name, edits):
    text = SAMPLES[name]
    for place, removed, inserted in edits:
        at = round(place * len(text))
        text = text[:at] + inserted + text[at + removed**2 // 40 :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, "utf-8")
    with suppress(InputError):
        values = analyze(path).inputs.values()
        assert all(math.isfinite(value) and value >= 0 for value in values)
