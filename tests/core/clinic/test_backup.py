import json
import os
import random
import tempfile
import threading
import tracemalloc
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update
from sqlalchemy.orm import undefer

from core.clinic import archive
from core.clinic.audio_erasure import erase_audio
from core.clinic.backup import write_backup
from core.clinic.clinic import Clinic
from core.clinic.erasure import erase_patient
from core.clinic.history import get_history
from core.clinic.restore import restore_backup
from core.clinic.schema import Base, Capture, StoredModel, Visit
from core.clinic.takes import add_piece, begin_take, finish_take
from core.clinic.visits import VisitDetails, start_visit
from core.errors import InputError, StorageError
from core.tasks import Task
from tests.support.clinics import analysed, new_patient, some_audio
from tests.support.storage import files_of, rows_of


@pytest.fixture
def patient(clinic):
    patient = new_patient(clinic, name='Zoë "Q" O\'Neill \\ 王')
    analysed(clinic, patient, task=Task.ANIMALS)
    return patient


@pytest.fixture
def backup(clinic, patient, tmp_path):
    write_backup(clinic, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def restored(file, folder, database_url=None):
    restore_backup(file, folder, database_url)
    return Clinic.open(folder, database_url)


def rewritten(file, change):
    """A backup with a true checksum, whose members `change` has edited."""
    with ZipFile(file) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    change(members)
    with file.open("w+b") as stream:
        with ZipFile(stream, "w") as zipped:
            for name, content in members.items():
                zipped.writestr(name, content)
            zipped.comment = bytes(archive.SEAL_BYTES)
        stream.write(archive.seal_of(stream))
    return file


def test_a_clinic_moves_to_postgresql_and_back_unchanged(clinic, patient, tmp_path, new_postgresql):
    with clinic.writing() as session:
        session.add(StoredModel(id="m", bundle=bytes(range(256))))
    source = clinic
    for step, url in enumerate([new_postgresql(), None]):
        before = rows_of(source, leave_out=())
        write_backup(source, tmp_path / f"{step}.zip")
        source = restored(tmp_path / f"{step}.zip", tmp_path / str(step), url)
        assert rows_of(source, leave_out=()) == before
        assert files_of(source.folder / "audio") == files_of(clinic.folder / "audio") != {}
        history = get_history(source, patient.id)
        assert history.patient.name == patient.name
        assert history.visits[0].visit.chosen[Task.ANIMALS].result.measured.values[
            "fluency_correct"
        ] == pytest.approx(15)
        source.close()


@pytest.mark.both_databases
def test_a_backup_is_one_moment_while_audio_comes_and_goes(clinic, patient, tmp_path, monkeypatch):
    other = new_patient(clinic)
    visit = start_visit(clinic, other.id, VisitDetails(date.today()))
    take = begin_take(clinic, visit.id, Task.VOWEL, Capture("test"))
    add_piece(clinic, take, 0, some_audio())
    rows, audio = rows_of(clinic), files_of(clinic.folder / "audio")
    write_table, erased = archive._write_table, []

    def clinic_goes_on():
        finish_take(clinic, take)
        analysed(clinic, new_patient(clinic), task=Task.VOWEL)
        erase_audio(clinic, other.id)
        erased.append(erase_patient(clinic, patient.id))

    def write_table_after_changes(*arguments):
        if not erased:
            (thread := threading.Thread(target=clinic_goes_on)).start()
            thread.join()
        write_table(*arguments)

    monkeypatch.setattr(archive, "_write_table", write_table_after_changes)
    write_backup(clinic, tmp_path / "backup.zip")

    copy = restored(tmp_path / "backup.zip", tmp_path / "copy")
    assert (rows_of(copy), files_of(copy.folder / "audio")) == (rows, audio)
    assert erased == [False], "the erasure says that it had to wait"
    assert len(files_of(clinic.folder / "audio")) == 1, "and is finished when the backup ends"
    assert not any(b"Neill" in content for content in files_of(clinic.folder).values())


def test_nothing_is_overwritten(clinic, backup, tmp_path, new_postgresql):
    content, before = backup.read_bytes(), rows_of(clinic)
    with pytest.raises(InputError, match="already exists"):
        write_backup(clinic, backup)
    with pytest.raises(InputError, match="already holds a clinic"):
        restore_backup(backup, clinic.folder)
    restore_backup(backup, tmp_path / "first", url := new_postgresql())
    with pytest.raises(InputError, match="database already holds a clinic"):
        restore_backup(backup, tmp_path / "second", url)
    assert (backup.read_bytes(), rows_of(clinic)) == (content, before)
    assert not (tmp_path / "second").exists()


def test_a_backup_that_cannot_be_written_leaves_no_file(clinic, patient, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="own folder"):
        write_backup(clinic, clinic.folder / "backup.zip")
    with pytest.raises(StorageError, match="Check that its folder exists"):
        write_backup(clinic, tmp_path / "absent" / "backup.zip")

    def full(_handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        write_backup(clinic, tmp_path / "backup.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["clinic"]


def test_any_damage_is_found_and_changes_nothing(backup, tmp_path):
    whole = backup.read_bytes()
    places = [0, len(whole) - 1, *random.Random(0).sample(range(len(whole)), 50)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for content in (b"", b"a letter", whole[:-1], whole[: len(whole) // 2], whole + b"x", *flipped):
        backup.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            restore_backup(backup, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize("newer", [{"format": 2}, {"revision": "9999"}])
def test_a_newer_backup_is_refused(backup, tmp_path, newer):
    def change(members):
        members["manifest.json"] = json.dumps(json.loads(members["manifest.json"]) | newer)

    with pytest.raises(InputError, match="newer Cogvox"):
        restore_backup(rewritten(backup, change), tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def audio_outside(members):
    members["audio/../../../outside"] = b"x"


def row_pointing_outside(members):
    header, row = map(json.loads, members["tables/recording.jsonl"].splitlines())
    row[header.index("audio_name")] = "../clinic.sqlite"
    members["tables/recording.jsonl"] = f"{json.dumps(header)}\n{json.dumps(row)}\n"


def visit_without_patient(members):
    members["tables/patient.jsonl"] = members["tables/patient.jsonl"].splitlines()[0]


def table_missing(members):
    del members["tables/result.jsonl"]


@pytest.mark.both_databases
def test_wrong_contents_are_refused_whole(backup, tmp_path, database_url, new_postgresql):
    whole, url = backup.read_bytes(), database_url and new_postgresql()
    for change in (audio_outside, row_pointing_outside, visit_without_patient, table_missing):
        with pytest.raises(InputError, match=r"damaged|lost their owner"):
            restore_backup(rewritten(backup, change), tmp_path / "copy", url)
        assert {path.name for path in tmp_path.iterdir()} == {"clinic", "backup.zip"}
        backup.write_bytes(whole)
    assert restore_backup(backup, tmp_path / "copy", url).patients == 1


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(max_size=3), values),
    max_leaves=4,
)


def test_a_backup_with_any_value_changed_is_refused_or_opens(backup):
    whole = backup.read_bytes()

    @settings(max_examples=30, phases=[Phase.generate])
    @given(st.data())
    def check(data):
        def change(members):
            names = [n for n in sorted(members) if n.endswith("l") and members[n].count(b"\n") > 1]
            name = data.draw(st.sampled_from([archive.MANIFEST, *names]))
            lines = [members[name]] if name == archive.MANIFEST else members[name].splitlines()
            rows = [*map(json.loads, lines)]
            row = data.draw(st.sampled_from(rows[::-1]))
            place = data.draw(st.sampled_from([*row] if isinstance(row, dict) else range(len(row))))
            row[place] = data.draw(JSON_VALUES)
            members[name] = "".join(f"{json.dumps(row)}\n" for row in rows)

        backup.write_bytes(whole)
        with tempfile.TemporaryDirectory() as folder:
            try:
                clinic = restored(rewritten(backup, change), Path(folder, "copy"))
            except InputError:
                assert not any(Path(folder).iterdir())
            else:
                with closing(clinic), clinic.reading() as session:
                    for mapper in Base.registry.mappers:
                        session.scalars(select(mapper.class_).options(undefer("*"))).all()

    check()


def test_any_text_and_bytes_come_back_as_they_were(clinic, patient):
    @settings(max_examples=8)
    @given(st.text(), st.binary())
    def check(text, content):
        with clinic.writing() as session:
            session.execute(update(Visit).values(notes=text))
            session.merge(StoredModel(id="m", bundle=content))
        with tempfile.TemporaryDirectory() as folder:
            write_backup(clinic, file := Path(folder, "backup.zip"))
            with closing(restored(file, Path(folder, "copy"))) as copy:
                assert rows_of(copy) == rows_of(clinic)

    check()


def test_lost_audio_is_counted_and_the_rest_is_saved(clinic, patient, tmp_path):
    clinic.audio_path(analysed(clinic, patient, task=Task.VOWEL).id).unlink()
    manifest = write_backup(clinic, tmp_path / "backup.zip")
    assert (manifest.audio_files, manifest.missing_audio_files) == (1, 1)


def test_the_demo_never_becomes_a_real_clinic(clinic, tmp_path):
    write_backup(replace(clinic, is_demo=True), tmp_path / "demo.zip")
    with pytest.raises(InputError, match="demo"):
        restore_backup(tmp_path / "demo.zip", tmp_path / "copy")
    assert restore_backup(tmp_path / "demo.zip", tmp_path / "copy", is_demo=True).is_demo


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_either(backup, tmp_path):
    restore_backup(backup, tmp_path / "copy")
    paths = [backup, tmp_path / "copy", *(tmp_path / "copy").rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_memory_does_not_grow_with_the_clinic(clinic, patient, tmp_path):
    clinic.audio_path(analysed(clinic, patient, task=Task.VOWEL).id).write_bytes(bytes(30_000_000))
    with clinic.writing() as session:
        session.add_all(StoredModel(id=str(n), bundle=bytes(20_000)) for n in range(1500))
    tracemalloc.start()
    write_backup(clinic, tmp_path / "backup.zip")
    restore_backup(tmp_path / "backup.zip", tmp_path / "copy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000_000
