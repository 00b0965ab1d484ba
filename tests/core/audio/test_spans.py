from hypothesis import given
from hypothesis import strategies as st

from core.audio.sound import Span
from core.audio.spans import intersection, merged, total_s, without

spans = st.lists(st.builds(lambda a, n: Span(a, a + n), st.integers(0, 30), st.integers(0, 8)))


def seconds_in(some):
    return {second for span in some for second in range(span.start_s, span.end_s)}


@given(spans, spans)
def test_spans_behave_as_sets_of_seconds(first, second):
    assert total_s(merged(first)) == len(seconds_in(first))
    assert seconds_in(intersection(first, second)) == seconds_in(first) & seconds_in(second)
    assert seconds_in(without(first, second)) == seconds_in(first) - seconds_in(second)
