"""All that a clinic holds about one patient, as a zip file that needs no Cogvox to read."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import av
from pydantic_core import to_json
from sqlalchemy import inspect, select
from sqlalchemy.orm import Session

from core.audio.decode import probe
from core.clinic.audit import note_export
from core.clinic.clinic import Clinic
from core.clinic.history import History, read_history
from core.clinic.pictures import picture_names
from core.clinic.results import analysis_of
from core.clinic.schema import AuditEntry, Base, Recording, Trainee
from core.clinic.signed_reports import reports_of_patient
from core.errors import InputError
from core.reports.fhir.bundle import bundle_bytes
from core.reports.tables.export import table_bytes
from core.speech.formats import to_chat
from core.speech.transcript import Transcript

_README = """\
One patient's whole record, exported from Cogvox. It is not encrypted: keep it safe.

visits.xlsx   A row for each visit, and a sheet that explains each column.
fhir.json     The same results and the signed reports, as a FHIR R4 bundle.
record.json   Everything that is stored: details, consent, visits, every take, corrections, results
              and scores. In an administrator's export, also who viewed or changed the record.
visit-*/      For each visit: signed reports, the audio that was kept, and corrected transcripts,
              as plain text (.txt) and as CHAT (.cha).
"""
_INTERNAL = {"record_key", "search_text", "revision", "audio_name", "in_backlog", "pdf"}
_SUFFIXES = {"mov": "mp4", "matroska": "webm", "asf": "wma", "mpegts": "ts"}
"""Where FFmpeg's name for a container is not its usual ending."""


def record_zip(clinic: Clinic, patient_id: str) -> bytes:
    file = io.BytesIO()
    with clinic.reading() as session, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        history = read_history(session, patient_id)
        archive.writestr("README.txt", _README)
        archive.writestr(
            "visits.xlsx", table_bytes([history], picture_names(clinic), "xlsx", False)
        )
        archive.writestr("fhir.json", bundle_bytes(clinic, session, history))
        record = _fields(history.patient)
        record["visits"] = [*_visits(clinic, session, history, archive)]
        trained = select(Trainee.model_id).filter_by(patient_id=patient_id)
        record["models_trained_on_this_patient"] = session.scalars(trained).all()
        if clinic.is_administrator:
            log = select(AuditEntry).filter_by(patient_id=patient_id).order_by(AuditEntry.at)
            record["audit_log"] = [*map(_fields, session.scalars(log))]
        archive.writestr("record.json", to_json(record, indent=1))
    note_export(clinic, "whole record", patient_id)
    return file.getvalue()


def _visits(
    clinic: Clinic, session: Session, history: History, archive: ZipFile
) -> Iterator[dict[str, Any]]:
    """Each visit's stored fields, while its files go into the archive."""
    signed = reports_of_patient(session, history.patient.id)
    for number, findings in enumerate(history.visits, 1):
        visit, takes, reports = findings.visit, [], []
        folder = f"visit-{number:02}-{visit.day}"
        for count, take in enumerate(visit.recordings, 1):
            stem = f"{folder}/{count}-{take.task}{'' if take.is_chosen else '-not-counted'}"
            results = [_fields(r) | {"scores": [*map(_fields, r.scores)]} for r in take.results]
            files = [*_add_take(clinic, session, take, stem, archive)]
            takes.append(_fields(take) | {"files": files, "results": results})
        for count, report in enumerate(signed.get(visit.id, []), 1):
            archive.writestr(name := f"{folder}/signed-report-{count}.pdf", report.pdf)
            reports.append(_fields(report) | {"file": name})
        yield _fields(visit) | {"recordings": takes, "signed_reports": reports}


def _add_take(
    clinic: Clinic, session: Session, take: Recording, stem: str, archive: ZipFile
) -> Iterator[str]:
    if take.audio_name and (path := clinic.audio_path(take.audio_name)).exists():
        archive.write(path, name := f"{stem}.{_suffix(path)}", ZIP_STORED)
        yield name
    hearing = analysis_of(session, take.result).hearing if take.result else None
    if hearing and hearing.transcript:
        for suffix, write in (("txt", _plain_text), ("cha", to_chat)):
            archive.writestr(name := f"{stem}.{suffix}", write(hearing.transcript))
            yield name


def _fields(row: Base) -> dict[str, Any]:
    """From the schema, so that a new column is exported without anyone remembering to."""
    names = (column.key for column in inspect(type(row)).column_attrs)
    return {name: getattr(row, name) for name in names if name not in _INTERNAL}


def _plain_text(transcript: Transcript) -> str:
    return "".join(
        f"{words[0].speaker.capitalize()}: {' '.join(w.text + w.punctuation for w in words)}\n"
        for words in transcript.utterances()
    )


def _suffix(path: Path) -> str:
    """An upload is kept without its name, which may have held the patient's."""
    try:
        probe(path)
    except InputError:
        return "bin"
    with av.open(str(path)) as container:
        name = container.format.name.split(",")[0]
    return _SUFFIXES.get(name, name)
