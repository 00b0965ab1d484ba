"""A real server whose files may not grow, as on a full disk."""

from datetime import date

import httpx
import psutil

from core.audio.decode import decode
from core.audio.encode import encode
from core.clinic.audit import AuditFilter, read_log
from core.clinic.clinic import Clinic
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.tasks import Task
from tests.support.clinics import analysed, new_patient
from tests.support.needs import require
from tests.support.server import serve
from tests.support.sounds import vowel


def test_a_full_disk_is_explained_and_the_take_goes_on_once_there_is_room(tmp_path):
    require(hasattr(psutil, "RLIMIT_FSIZE"), "this system can't limit another process's files")
    clinic = Clinic.open(tmp_path)
    earlier = analysed(clinic, patient := new_patient(clinic), task=Task.VOWEL)
    visit = start_visit(clinic, patient.id, VisitDetails(date.today()))
    new = {"visit": visit.id, "task": "vowel", "capture": {"microphone": "test"}}
    wav = encode(vowel(3), "wav")
    with serve(tmp_path) as server, httpx.Client(base_url=server.origin, timeout=60) as browser:
        browser.get(server.link)
        take = f"/api/takes/{browser.post('/api/takes', json=new).json()['id']}"
        browser.put(f"{take}/pieces?offset=0", content=wav[:9000]).raise_for_status()

        process = psutil.Process(server.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (20_000, usual[1]))
        for refusal in (
            browser.put(f"{take}/pieces?offset=9000", content=wav[9000:]),
            browser.post("/api/takes", json=new),
        ):
            assert refusal.status_code == 507
            assert "What was saved before is safe. Free some disk space" in refusal.text
        assert browser.get(f"/api/recordings/{earlier.id}/audio").status_code == 200

        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        browser.put(f"{take}/pieces?offset=9000", content=wav[9000:]).raise_for_status()
        browser.post(f"{take}/finish").raise_for_status()

    (saved,) = get_visit(clinic, visit.id).recordings
    assert decode(clinic.audio_path(saved.audio_name)).duration_s == 3
    assert "audio" in [entry.subject for entry, _ in read_log(clinic, AuditFilter())]
    with clinic.reading() as session:
        assert session.connection().exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
