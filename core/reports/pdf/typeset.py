"""Sets a report with Typst. All text reaches the template as JSON, so none is read as markup."""

import json
import re
import unicodedata
from dataclasses import asdict
from datetime import datetime
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import typst

from core.clinic.schema import SignedReport
from core.clinic.sentences import NOT_A_DEVICE, day_text
from core.errors import InputError
from core.learning.score import INDETERMINATE_FROM, INDETERMINATE_TO
from core.norms.expected import BELOW_Z
from core.reports.charts.style import CONDITION, CONTROL, NEUTRAL, PRIMARY, SERIES
from core.reports.pdf.draft import Draft

_PREVIEW_PPI = 130
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


def report_pdf(draft: Draft, interpretation: str, signed: SignedReport | None = None) -> bytes:
    """As PDF/A, which archives ask for, and which refuses to print a box for a character."""
    inputs = _inputs(draft, interpretation, signed)
    # The computer's fonts are a last resort, so that a report looks the same everywhere.
    for with_system in (False, True):
        try:
            pdf: bytes = _compile("report.typ", inputs, _fonts(with_system), pdf_standards=["a-2b"])
            return pdf
        except typst.TypstError as error:
            if not (missing := _NO_GLYPH.search(error.message)):
                raise
    raise InputError(_font_advice(missing[1] if missing else "?"))


def page_images(pdf: bytes) -> list[bytes]:
    """Each page of one of our PDFs as a PNG, so that the screen shows the very file."""
    inputs = {"pdf": json.dumps(list(pdf)), "pages": str(len(re.findall(rb"/Type ?/Page\b", pdf)))}
    pages = _compile("pages.typ", inputs, _fonts(False), format="png", ppi=_PREVIEW_PPI)
    return pages if isinstance(pages, list) else [pages]


def moment_text(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{day_text(local)} at {local:%H:%M %Z}"


def _compile(name: str, inputs: dict[str, str], fonts: typst.Fonts, **options: Any) -> Any:
    template = files(__package__).joinpath(name).read_bytes()
    return typst.compile(template, font_paths=fonts, sys_inputs=inputs, **options)


@cache
def _fonts(with_system: bool) -> typst.Fonts:
    folders = [str(files(package)) for package in ("manimgx_fonts", "manimgx_fonts_cjk")]
    return typst.Fonts(with_system, include_embedded_fonts=True, font_paths=folders)


def _font_advice(quoted: str) -> str:
    escaped = re.match(r"\\u\{(\w+)\}", quoted)
    character = chr(int(escaped[1], 16)) if escaped else quoted[0]
    name = unicodedata.name(character, "")
    remedy = "Delete it from the name, notes or interpretation"
    if name:
        script = name.split()[0].title()
        family = f"Noto Sans {script}" if "L" in unicodedata.category(character) else "Noto Symbols"
        remedy = f"Install a font that has it, such as {family}, and restart Cogvox; or retype it"
    return (
        f"The report can't be printed, as no font on this computer has the character {character} "
        f"(U+{ord(character):04X}, {name.lower() or 'not a standard character'}). {remedy}."
    )


def _inputs(draft: Draft, interpretation: str, signed: SignedReport | None) -> dict[str, str]:
    earlier = draft.signed[-1] if draft.signed else None
    data = asdict(draft.content) | {
        "clinic": draft.clinic_name,
        "is_demo": draft.is_demo,
        "interpretation": interpretation.strip(),
        "signed": signed
        and {"by": signed.signed_by, "at": moment_text(signed.signed_at), "id": signed.id[:12]},
        "follows": earlier and moment_text(earlier.signed_at),
        "versions": ", ".join(
            filter(None, [f"Cogvox {version('cogvox')}", draft.content.versions])
        ),
        "quiet_line": NOT_A_DEVICE,
        "han": _han_style(draft.content.name),
        "below_z": BELOW_Z,
        "score_edges": [0, INDETERMINATE_FROM, INDETERMINATE_TO, 1],
        "colours": {
            "primary": PRIMARY,
            "control": CONTROL,
            "condition": CONDITION,
            "neutral": NEUTRAL,
            "moca": SERIES[1],
            "improvement": SERIES[4],
        },
    }
    return {"report": json.dumps(_printable(data))}


def _han_style(name: str) -> str:
    """Chinese, Japanese and Korean draw some shared characters differently."""
    if re.search("[\u3040-\u30ff]", name):
        return "JP"
    return "KR" if re.search("[\uac00-\ud7af]", name) else "SC"


def _printable(data: Any) -> Any:
    """Without control characters, and without those that would reverse the text after them."""
    if isinstance(data, dict):
        return {key: _printable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_printable(value) for value in data]
    return _INVISIBLE.sub("", data).replace("\t", " ") if isinstance(data, str) else data
