"""Write docs/measures.md from the catalogue: `python -m tools.measures_page`."""

from pathlib import Path

from core.measures.catalogue import CATALOGUE, Group, Measure
from core.tasks import ALL_TASKS, SPOKEN_TASKS, Task

PAGE = Path(__file__).parents[1] / "docs" / "measures.md"
_INTRODUCTION = """\
# Measures

<!-- Written by `python -m tools.measures_page`. Edit core/measures/catalogue/ instead. -->

Every measure but the examiner's is taken from the patient's speech alone. One that a recording
can't support is withheld, with the reason, and is never reported as zero. The key is its name in
`analyze --json`, cohort tables and exports. **Bold** measures come first on the result page.
"In dementia" is the direction that the literature reports, where it agrees on one.

[Transcripts](transcripts.md) says how words, pauses and the patient's time are found, and
[Audio](audio.md) how the voice is measured.
"""


def page() -> str:
    parts = [_INTRODUCTION]
    for group in Group:
        rows = [_row(measure) for measure in CATALOGUE.values() if measure.group is group]
        head = "| Measure | Key | Definition | Tasks | In dementia |\n|---|---|---|---|---|"
        parts.append("\n".join([f"## {group}\n", head, *rows, ""]))
    return "\n".join(parts)


def _row(measure: Measure) -> str:
    label = f"**{measure.label}**" if measure.headline else measure.label
    listed = ", ".join(task for task in Task if task in measure.tasks)
    tasks = {ALL_TASKS: "all", SPOKEN_TASKS: "all but vowel"}.get(measure.tasks, listed)
    cells = (label, f"`{measure.key}`", measure.meaning, tasks, measure.in_dementia or "")
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
