"""Reading a list of patients, as a hospital's system or a secretary saves it."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from core.clinic.patients import EARLIEST_BIRTH, MOST_EDUCATION_YEARS, PatientDetails
from core.clinic.vocabulary import Diagnosis, Sex
from core.errors import InputError
from core.norms.expected import is_english
from core.tables.cells import DateOrder, column_key, folded, heading_key, is_missing
from core.tables.read import parse_table
from core.tables.table import AmbiguousDateError, Row, Table

MAX_MEGABYTES = 20
MAX_ROWS = 100_000

HEADINGS = {
    "record_number": (
        "record number, record no, record, record id, mrn, medical record number, hospital number, "
        "hospital no, chart number, case number, patient number, patient no, patient id, "
        "nhs number, nhs no, id"
    ),
    "name": "name, full name, patient name, patient",
    "first_name": "first name, first names, given name, given names, forename, forenames",
    "middle_name": "middle name, middle names",
    "last_name": "last name, surname, family name",
    "date_of_birth": "date of birth, dob, birth date, born, birthday",
    "sex": "sex, gender",
    "education_years": (
        "education years, years of education, years education, education yrs, education, "
        "years of schooling"
    ),
    "language": "test language, language",
    "diagnosis": "diagnosis",
    "consent_to_record": "consent to record",
    "consent_to_keep_audio": "consent to keep audio",
    "consent_to_train": "consent to train",
}
"""The headings that mean each field. Where a list has several, the earliest is taken."""

_DIAGNOSES = {each.value: each for each in Diagnosis} | {
    "mci": Diagnosis.MILD_IMPAIRMENT,
    "control": Diagnosis.NO_IMPAIRMENT,
}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_CONSENTS = ("consent_to_record", "consent_to_keep_audio", "consent_to_train")
_ADULT_AGE = 18
_EXPONENT = re.compile(r"(\d)[.,]?(\d*)e\+(\d\d)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([., ])\d{3}(\1\d{3})*")
_LOST_LETTERS = re.compile("\ufffd|\\?|[\u00c2\u00c3][\u0080-\u00bf]")


@dataclass(frozen=True)
class ListedPatient:
    row: int
    details: PatientDetails | None
    """None without a usable record number and name."""
    problems: tuple[str, ...]
    """One for each cell that could not be read, and which `details` leaves empty."""
    notes: tuple[str, ...] = ()


def read_list(data: bytes, name: str, encoding: str | None = None) -> Table:
    if len(data) > MAX_MEGABYTES * 10**6:
        raise InputError(f"{name} is larger than {MAX_MEGABYTES} MB. Split the list.")
    aliases = {h: key for key, headings in HEADINGS.items() for h in headings.split(", ")}
    table = parse_table(data, name, ["record_number"], aliases, encoding=encoding)
    if len(table.rows) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split the list.")
    table.refuse_undecoded()
    present = {heading_key(heading): heading for heading in table.headings}
    chosen: dict[str, str] = {}
    for heading, key in aliases.items():
        if heading_key(heading) in present:
            chosen.setdefault(key, present[heading_key(heading)])
    return with_columns(table, chosen)


def with_columns(table: Table, chosen: Mapping[str, str]) -> Table:
    """With each field read from the heading that was chosen for it, and from no other."""
    keys = {heading_key(heading): key for key, heading in chosen.items()}
    if len(keys) < len(chosen):
        raise InputError("One column is chosen for two things. Choose another for one of them.")
    return replace(table, columns=tuple(keys.get(heading_key(h), "") for h in table.headings))


def listed_patients(table: Table, order: DateOrder | None = None) -> list[ListedPatient]:
    """Raises AmbiguousDateError if it takes `order` to read the dates."""
    if "record_number" not in table.columns or not {"name", "last_name"} & set(table.columns):
        raise InputError(
            f"{table.name} needs a column of record numbers, and one of names or of last names. "
            "Choose them, or add them to the file."
        )
    table.refuse_doubled(HEADINGS)
    return [_RowReader(table, row, order).read() for row in table.rows]


@dataclass
class _RowReader:
    table: Table
    row: Row
    order: DateOrder | None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def read(self) -> ListedPatient:
        record_number, name = self._attempt(self._record_number), self._attempt(self._name)
        sex = self._attempt(self.table.sex, self.row, "sex")
        language = self.table.text(self.row, "language")
        details = PatientDetails(
            record_number or "",
            name or "",
            self._attempt(self._born),
            sex and Sex(sex),
            self._attempt(self._education_years),
            "English" if is_missing(language) or is_english(language) else language,
            diagnosis=self._diagnosis(),
            **{key: bool(self._attempt(self._consent, key)) for key in _CONSENTS},
        )
        usable = self._attempt(details.checked) if record_number and name else None
        return ListedPatient(self.row.number, usable, tuple(self.problems), tuple(self.notes))

    def _attempt[Value](self, read: Callable[..., Value], *arguments: object) -> Value | None:
        try:
            return read(*arguments)
        except AmbiguousDateError:
            raise
        except InputError as error:
            problem = str(error).removeprefix(f"{self.table.place(self.row)}, ")
            self.problems.append(problem[0].upper() + problem[1:])
            return None

    def _refusal(self, column: str, problem: str) -> InputError:
        return self.table.error(self.row, column, problem)

    def _record_number(self) -> str:
        text = unicodedata.normalize("NFKC", self.table.text(self.row, "record_number"))
        if is_missing(text):
            raise self._refusal("record_number", "holds no record number. Fill it in")
        if exponent := _EXPONENT.fullmatch(text):
            if len(exponent[2]) == int(exponent[3]):
                return exponent[1] + exponent[2]
            raise self._refusal("record_number", "has lost digits. Save the column as text")
        if _THOUSANDS.fullmatch(text):
            self.notes.append(
                "The record number keeps its marks. A spreadsheet may have added them."
            )
        # A script that meets an empty cell writes the column's whole numbers as 1001.0.
        return text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text

    def _name(self) -> str:
        """ "Name" beside "Surname" is the first name, unless it has the surname in it already."""
        keys = ("name", "first_name", "middle_name", "last_name")
        whole, first, middle, last = texts = [self.table.text(self.row, key) for key in keys]
        for key, text in zip(keys, texts, strict=True):
            if _LOST_LETTERS.search(text):
                raise self._refusal(key, 'has lost letters. Retype it, and save as "CSV UTF-8"')
        is_whole = whole and (first or f"_{column_key(last)}_" in f"_{column_key(whole)}_")
        name = whole if is_whole else " ".join(filter(None, [first or whole, middle, last]))
        if not column_key(name):
            column = "name" if "name" in self.table.columns else "last_name"
            raise self._refusal(column, "holds no name. Fill it in")
        return name

    def _born(self) -> date | None:
        # Only one century makes an adult of someone born in "48".
        born = self.table.date(
            self.row, "date_of_birth", self.order, date.today().year - _ADULT_AGE
        )
        if born and not EARLIEST_BIRTH < born <= date.today():
            # 1 January 1900 is what many systems hold in place of an unknown date.
            raise self._refusal("date_of_birth", "is not after 1 Jan 1900 and by today. Correct it")
        return born

    def _education_years(self) -> int | None:
        years = self.table.number(self.row, "education_years", 0, MOST_EDUCATION_YEARS)
        if years is not None and years != int(years):
            self.notes.append(f"{years:g} years of education are taken as {int(years)} completed.")
        return None if years is None else int(years)

    def _consent(self, column: str) -> bool:
        text = self.table.text(self.row, column)
        if not is_missing(text) and text.casefold() not in _ANSWERS:
            raise self._refusal(column, "is neither yes nor no. Write one of them")
        return _ANSWERS.get(text.casefold(), False)

    def _diagnosis(self) -> Diagnosis | None:
        """A hospital's own wording is no reason to refuse a patient, and is never interpreted."""
        text = self.table.text(self.row, "diagnosis")
        diagnosis = _DIAGNOSES.get(folded(text))
        if not diagnosis and not is_missing(text):
            self.notes.append("The diagnosis is not one of Cogvox's four, and is left empty.")
        return diagnosis
