import csv
import io
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.clinic.audit import AuditFilter, read_log
from core.clinic.patient_import import Outcome, import_patients, importable, preview
from core.clinic.patient_list import listed_patients, read_list, with_columns
from core.clinic.patients import PatientDetails, search
from core.clinic.vocabulary import Diagnosis, Sex
from core.errors import ConflictError, InputError
from core.reports.tables.export import clinic_table
from core.tables.cells import DateOrder
from core.tables.grids import EncodingError
from core.tables.table import AmbiguousDateError
from core.tables.write import xlsx_bytes
from tests.support.clinics import new_patient

JOSE = PatientDetails("00417", "José García", date(1948, 3, 27), Sex.MALE, 12)


def table_of(*lines):
    return read_list("\n".join(lines).encode(), "list.csv")


def read(*lines, order=None):
    return listed_patients(table_of(*lines), order)


@pytest.mark.parametrize(
    "text",
    [
        "Record no,Name,Date of birth,Sex,Years of education\n00417,José García,1948-03-27,m,12",
        'MRN;Surname;Forename;D.O.B.;Gender;Education (yrs)\n00417;García;José;27.3.1948;M;"12,0"',
        "A\n\nPatientID\tName\tSurname\tBorn\tSex\tEducation\n00417\tJosé\tGarcía\t3/27/48\tMan\t12",
        "ID,MRN,Name,Last name,DOB,Sex,Education\n1,00417,José García,García,27-Mar-48,M,12",
    ],
)
def test_lists_as_clinics_keep_them(text):
    (listed,) = read(text)
    assert (listed.details, listed.problems) == (JOSE, ())


def test_day_and_month_are_asked_for():
    lines = ["id,name,dob", "1,Ann,03/04/1950", "2,Ben,05/06/1951"]
    with pytest.raises(AmbiguousDateError):
        read(*lines)
    assert read(*lines, order=DateOrder.MONTH_FIRST)[0].details.born == date(1950, 3, 4)
    assert read(*lines, "3,Cy,13/06/1951")[0].details.born == date(1950, 4, 3)


def born_in_a_workbook(*cells):
    rows = [["id", "name", "dob"], *([n, "Ann", cell] for n, cell in enumerate(cells))]
    listed = listed_patients(read_list(xlsx_bytes({"List": rows}), "list.xlsx"))
    return [each.details.born or each.problems[0] for each in listed]


@pytest.mark.parametrize("text", ["25/06/1948", "06/25/1948", "25/06/48"])
def test_dates_that_a_spreadsheet_may_have_swapped_are_not_taken(text):
    doubtful, *sure = born_in_a_workbook(date(1950, 3, 4), date(1951, 5, 5), text)
    assert "day and month swapped" in doubtful
    assert sure == [date(1951, 5, 5), date(1948, 6, 25)]


@pytest.mark.parametrize("others", [[], ["1948-06-25"], ["25/06/1948", date(1949, 1, 13)]])
def test_date_cells_stand_without_a_sign_of_swapping(others):
    assert born_in_a_workbook(date(1950, 3, 4), *others)[0] == date(1950, 3, 4)


@pytest.mark.parametrize("text", ["id,Nom\n1,José", "id,Prénom\n1,Ann"])
def test_the_encoding_is_asked_for_before_columns_are_chosen(text):
    with pytest.raises(EncodingError):
        read_list(text.encode("cp1252"), "list.csv")


def test_a_short_year_needs_a_column_that_shows_where_the_year_stands():
    assert read("id,name,dob", "1,Ann,27/03/28")[0].problems
    assert read("id,name,dob", "1,Ann,27/03/28", "2,Ben,01/01/48")[0].details.born.year == 1928


@pytest.mark.parametrize(
    ("written", "meant"),
    [("1001.0", "1001"), ("1.00417E+05", "100417"), ("\uff11\uff12", "12"), ("1.2346E+11", None)],
)
def test_record_numbers_that_have_been_through_a_spreadsheet(written, meant):
    (listed,) = read("id,name", f"{written},Ann")
    assert (listed.details and listed.details.record_number) == meant


@pytest.mark.parametrize("name", ["Jos? Garc?a", "JosÃ©", "Jos\ufffd", "-"])
def test_a_garbled_name_is_refused(name):
    assert read("id,name", f"1,{name}")[0].details is None


def test_languages():
    written = ["", "EN", "en-GB", "English.", "US English", "Non-English", "Polish"]
    listed = read("id,name,language", *(f"1,Ann,{language}" for language in written))
    assert [each.details.language for each in listed] == ["English"] * 5 + written[5:]


def test_consent_and_diagnosis_are_taken_only_as_stated():
    header = "id,name,consent,consent to record,diagnosis"
    yes, empty, unclear = read(header, "1,A,yes,Y,MCI", "2,B,yes,,?dementia", "3,C,yes,ask,")
    assert yes.details == PatientDetails(
        "1", "A", consent_to_record=True, diagnosis=Diagnosis.MILD_IMPAIRMENT
    )
    assert empty.details == PatientDetails("2", "B") and empty.notes and not empty.problems
    assert not unclear.details.consent_to_record and "neither yes nor no" in unclear.problems[0]


def test_columns_can_be_chosen_and_a_doubled_one_is_refused():
    table = table_of("id,Nom,Ref", "1,Ann,R9")
    with pytest.raises(InputError, match="one of names"):
        listed_patients(table)
    chosen = with_columns(table, {"record_number": "Ref", "name": "Nom"})
    assert listed_patients(chosen)[0].details == PatientDetails("R9", "Ann")
    with pytest.raises(InputError, match="more than once"):
        read("id,name,DOB,dob", "1,Ann,1950-01-01,1960-01-01")


@pytest.mark.both_databases
def test_the_preview_stores_nothing_and_the_import_changes_nobody(clinic):
    new_patient(clinic, record_number="A 1", name="Mary O'Neil", born=None)
    new_patient(clinic, record_number="A2", name="Ben Sample")
    lines = {
        'a1,"O\u2019Neil, Mary",1950-01-01': Outcome.REGISTERED,
        "A2,Ben Sample,1950-01-01": Outcome.REFUSED,
        "3,Cy,1950-01-01": Outcome.NEW,
        "3,Cy,1 Jan 1950": Outcome.REPEATED,
        "4,Di,1950-01-01": Outcome.REFUSED,
        "4,Ed,1950-01-01": Outcome.REFUSED,
        "5,Flo,1950-02-30": Outcome.INCOMPLETE,
        "6,Gus,1900-01-01": Outcome.INCOMPLETE,
        ",Hal,1950-01-01": Outcome.REFUSED,
    }
    rows = preview(clinic, table_of("id,name,dob", *lines))
    assert [(row.row, row.outcome) for row in rows] == [*enumerate(lines.values(), 2)]
    assert search(clinic)[1] == 2
    assert [each.name for each in importable(rows)] == ["Cy"]
    import_patients(clinic, importable(rows, incomplete=True))
    born = {patient.name: patient.born for patient in search(clinic)[0]}
    assert (len(born), born["Cy"], born["Flo"], born["Mary O'Neil"]) == (
        5,
        date(1950, 1, 1),
        None,
        None,
    )
    assert len({entry.patient_id for entry, _ in read_log(clinic, AuditFilter())}) == 5


def test_a_patient_registered_meanwhile_stops_the_whole_import(clinic):
    rows = preview(clinic, table_of("id,name", "1,Ann", "2,Ben"))
    new_patient(clinic, record_number="2")
    with pytest.raises(ConflictError):
        import_patients(clinic, importable(rows))
    assert search(clinic)[1] == 1


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_clinics_own_export_can_be_imported(clinic, kind):
    patient = new_patient(clinic, name="=Zoë", record_number="007", diagnosis=Diagnosis.DEMENTIA)
    (listed,) = listed_patients(read_list(clinic_table(clinic, kind), "export"))
    assert listed.details == PatientDetails.of(patient)


PATIENTS = st.builds(
    PatientDetails,
    st.from_regex(r"[A-Z]?[0-9]{1,18}", fullmatch=True),
    st.from_regex(r"[A-Zé王][a-zë秀'\",;-]{0,6}( [A-Z][a-z]{1,5})?", fullmatch=True),
    st.dates(date(1910, 1, 1), date(2005, 1, 1)),
    st.none() | st.sampled_from(Sex),
    st.none() | st.integers(0, 30),
)
DATE_FORMS = {
    **dict.fromkeys(["%Y-%m-%d", "%d %b %Y", "%B %d, %Y", "%Y-%m-%d 00:00:00"]),
    **dict.fromkeys(["%d/%m/%Y", "%d.%m.%Y"], DateOrder.DAY_FIRST),
    "%m/%d/%Y": DateOrder.MONTH_FIRST,
}


@given(
    st.lists(PATIENTS, min_size=1, max_size=5),
    st.permutations(range(5)),
    st.sampled_from([*DATE_FORMS]),
    st.sampled_from([",", ";", "\t", "workbook"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Memory clinic"], []]]),
)
def test_a_list_reads_as_meant_however_it_is_saved(
    patients, order, form, separator, encoding, title
):
    rows = [["MRN", "Name", "DOB", "Sex", "Education"]]
    rows += [
        [p.record_number, p.name, p.born.strftime(form), p.sex, p.education_years] for p in patients
    ]
    rows = title + [[row[column] for column in order] for row in rows]
    if separator == "workbook":
        data = xlsx_bytes({"List": rows})
    else:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        data = text.getvalue().encode(encoding)
    table = read_list(data, "list")
    assert [each.details for each in listed_patients(table, DATE_FORMS[form])] == patients
    with suppress(AmbiguousDateError):
        assert [each.details for each in listed_patients(table)] == patients


@given(st.text('ab1/-.,;"\n\t\x00é e+', max_size=80) | st.text(max_size=40), st.binary(max_size=9))
def test_anything_else_is_read_or_refused_with_a_message(text, junk):
    data = f"id,name,dob,sex,education\n{text}".encode() + junk
    try:
        listed = listed_patients(read_list(data, "list.csv"))
    except InputError as error:
        assert str(error).startswith("list.csv")
    else:
        assert all(each.details or each.problems for each in listed)
