import io
import subprocess
from dataclasses import replace
from datetime import date

import pytest
from PIL import Image

from core.clinic.audit import AuditFilter, read_log
from core.clinic.patients import PatientDetails, update_patient
from core.clinic.signed_reports import signed_pdf
from core.clinic.uploads import Upload, add_upload
from core.clinic.visits import VisitDetails, start_visit
from core.clinic.vocabulary import Sense
from core.errors import ConflictError, InputError
from core.reports.pdf.draft import get_draft
from core.reports.pdf.signing import LONGEST_INTERPRETATION, sign
from core.reports.pdf.typeset import page_images, report_pdf
from core.tasks import Task
from tests.support.clinics import analysed, naming, new_patient, some_audio
from tests.support.needs import program
from tests.support.records import amend, animals_visit, pages_of, whole_visit, with_demo_model

NAMES = (
    *("Nguyễn Thị Ánh", "Łucja Şahin", "Ελένη Παππά", "Людмила Щукина", "王秀英", "山田 さくら"),
    *("김민준", "محمد عبد الله", "שרה לוי", "प्रिया शर्मा", "সুমিতা দাস", "முருகன்", "ਹਰਪ੍ਰੀਤ ਕੌਰ"),
    *("สมชาย ใจดี", "ትዕግስት", "ნინო", "Անահիտ"),
)


def printed(clinic, visit_id, interpretation=""):
    return pages_of(report_pdf(get_draft(clinic, visit_id), interpretation))


def test_a_first_visit_is_one_page_with_identity_scores_and_versions(clinic):
    patient = new_patient(clinic, name="Ada Sample", record_number="A-17")
    visit_id = whole_visit(clinic, patient, moca=19, hearing=Sense.IMPAIRED, notes="Tired today.")
    (page,) = printed(clinic, visit_id, "Review in a year.")
    for part in (
        *("Ada Sample", "1 Mar 1949", "A-17", "1 Jun 2024", "Review in a year.", "Tired today."),
        "Animal naming 12 19 \u22121.27 10 Within the expected range",
        "Words with F and L 9 26 \u22122.03 2 Below the expected range",
        *(
            "Hearing was impaired",
            "Not yet reviewed",
            "No model has scored",
            "35 dB over the noise",
        ),
        *("It has not been signed", "not a medical device", "analysis version"),
    ):
        assert part in page
    assert "demo" not in page.lower()


def test_a_report_knows_nothing_of_later_visits(clinic):
    patient = new_patient(clinic)
    _, second, third = (
        animals_visit(clinic, patient, date(2022 + n, 6, 1), count)
        for n, count in enumerate([22, 21, 8])
    )
    assert "No reliable change detected." in printed(clinic, second)[0]
    assert "Reliable decline: animal naming." in printed(clinic, third)[0]
    (plot,) = get_draft(clinic, third).content.plots
    *_, (_, height, mark) = plot.lines[0].points
    assert mark == "decline" and height < plot.bands[-1][2]


def test_a_withheld_z_and_an_undecided_word_are_explained(clinic):
    patient = new_patient(clinic, education_years=None)
    take = analysed(clinic, patient, task=Task.ANIMALS, hearing=naming(["dog", "cat", "blorfex"]))
    (page,) = printed(clinic, take.visit_id)
    assert "Not compared: the norms need the patient" in page
    assert "still to be decided: 1 word." in page


def test_the_fullest_report_is_two_pages_and_each_names_the_patient_and_the_demo(clinic):
    patient = new_patient(clinic, name="Wilhelmina Featherstone " * 8, record_number="9" * 40)
    for year in (2021, 2022):
        visit_id = whole_visit(clinic, patient, date(year, 6, 1), mmse=27, moca=24)
    amend(clinic, visit_id, notes="She repeated herself. " * 450)
    interpretation = ("Word finding is slower. " * 99)[: LONGEST_INTERPRETATION - 9] + " The end."
    pages = printed(with_demo_model(clinic), visit_id, interpretation)
    assert len(pages) == 2
    assert all("Featherstone" in page and "NOT A REAL PATIENT" in page for page in pages)
    whole = " ".join(pages)
    for part in ("The end.", "The notes go on", "Model score (demo model)", "synthetic voices"):
        assert part in whole


def test_names_in_many_scripts_print_with_the_fonts_that_ship(clinic, tmp_path):
    draft = get_draft(clinic, animals_visit(clinic, new_patient(clinic)))
    for name in NAMES:
        pdf = report_pdf(replace(draft, content=replace(draft.content, name=name)), "")
        command = [program("pdftotext"), "-", "-"]
        text = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
        assert set(name) <= set(text), name


def test_a_character_that_no_font_has_is_refused_and_never_printed_as_a_box(clinic):
    draft = get_draft(clinic, animals_visit(clinic, new_patient(clinic)))
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        report_pdf(draft, "See \U0010fff0")


def test_typed_text_is_never_markup(clinic):
    typed = '#read("/etc/hosts") *a* $x$ <b> @c ] }'
    visit_id = animals_visit(clinic, new_patient(clinic, name=typed))
    amend(clinic, visit_id, notes=typed, clinician=typed)
    assert (
        "".join(printed(clinic, visit_id, typed)).replace(" ", "").count(typed.replace(" ", ""))
        == 4
    )


def test_the_preview_shows_the_pages_of_the_file(clinic):
    draft = get_draft(clinic, animals_visit(clinic, new_patient(clinic)))
    pdf = report_pdf(draft, "line\n" * 60)
    images = [Image.open(io.BytesIO(png)).convert("L") for png in page_images(pdf)]
    assert len(images) == len(pages_of(pdf)) == 2
    assert all(image.getextrema()[0] < 100 and image.height > image.width for image in images)


@pytest.mark.both_databases
def test_a_signed_report_never_changes(clinic):
    patient = new_patient(clinic, name="Ada Sample")
    visit_id = animals_visit(clinic, patient)
    first = sign(clinic, get_draft(clinic, visit_id), "Dr One", "As expected.")
    pdf = signed_pdf(clinic, first.id)
    assert "Signed in Cogvox by Dr One" in pages_of(pdf)[0] and "DRAFT" not in pages_of(pdf)[0]
    assert get_draft(clinic, visit_id).says_the_same_as(first)
    assert read_log(clinic, AuditFilter())[0][0].subject == "signed report"

    animals_visit(clinic, patient, date(2025, 6, 1), 3)
    assert get_draft(clinic, visit_id).says_the_same_as(first)
    renamed = replace(PatientDetails.of(patient), name="Ada Renamed")
    update_patient(clinic, patient.id, patient.revision, renamed)
    assert not get_draft(clinic, visit_id).says_the_same_as(first)
    second = sign(clinic, get_draft(clinic, visit_id), "Dr Two", "Name corrected.")
    assert "It follows the report" in pages_of(signed_pdf(clinic, second.id))[0]
    assert signed_pdf(clinic, first.id) == pdf


def test_only_the_report_that_was_shown_is_signed_and_only_once(clinic):
    visit_id = animals_visit(clinic, new_patient(clinic))
    shown = get_draft(clinic, visit_id)
    amend(clinic, visit_id, moca=12)
    with pytest.raises(ConflictError):
        sign(clinic, shown, "Dr One", "Fine.")
    shown = get_draft(clinic, visit_id)
    sign(clinic, shown, "Dr One", "Fine.")
    with pytest.raises(ConflictError):
        sign(clinic, shown, "Dr One", "Fine.")
    assert len(get_draft(clinic, visit_id).signed) == 1


def test_nobody_who_is_signed_in_can_sign_for_another(clinic):
    draft = get_draft(clinic, animals_visit(clinic, new_patient(clinic)))
    signed_in = replace(clinic, actor="Dr One", signed_in=True)
    assert sign(signed_in, draft, "Dr Two", "Fine.").signed_by == "Dr One"


def test_what_is_unfinished_is_not_signed(clinic):
    patient = new_patient(clinic)
    ready = animals_visit(clinic, patient)
    under_way = start_visit(clinic, patient.id, VisitDetails(date(2025, 1, 1))).id
    pending = add_upload(clinic, patient.id, Upload(some_audio(), date(2025, 2, 1))).visit_id
    for visit_id, signer, interpretation, message in (
        (ready, "", "Fine.", "name is missing"),
        (ready, "Dr One", " ", "interpretation is missing"),
        (under_way, "Dr One", "Fine.", "not finished"),
        (pending, "Dr One", "Fine.", "being analysed"),
    ):
        assert printed(clinic, visit_id)
        with pytest.raises(InputError, match=message):
            sign(clinic, get_draft(clinic, visit_id), signer, interpretation)
