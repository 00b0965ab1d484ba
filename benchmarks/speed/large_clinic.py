"""A clinic of any size, made by copying the demo's rows. Run with its folder to serve it."""

import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from sqlalchemy import insert, select

from core.clinic.clinic import Clinic
from core.clinic.columns import new_id
from core.clinic.demo import open_demo
from core.clinic.schema import Patient, Recording, Result, StoredScore, Visit
from core.clinic.standing import refresh_standing
from core.tasks import Task

_OWNERS = {Recording: "visit_id", Result: "recording_id", StoredScore: "result_id"}


def large_clinic(folder, patients, visits_each=10, long_history=200):
    """Every visit has a picture description; those of the first patient have all five tasks."""
    clinic = open_demo(folder)
    with clinic.reading() as session:
        rows = {
            kind: [dict(row) for row in session.execute(select(kind.__table__)).mappings()]
            for kind in (Patient, Visit, *_OWNERS)
        }
    owned = {kind: defaultdict(list) for kind in _OWNERS}
    for kind, column in _OWNERS.items():
        for row in rows[kind]:
            owned[kind][row[column]].append(row)
    whole = [visit for visit in rows[Visit] if len(owned[Recording][visit["id"]]) == len(Task)]
    ids = [new_id() for _ in range(patients)]
    for start in range(0, patients, 200):
        new = defaultdict(list)
        for number, patient_id in list(enumerate(ids))[start : start + 200]:
            name, key = f"Copied Patient {number:05}", f"c{number}"
            names = {"name": name, "record_number": key, "record_key": key}
            patient = rows[Patient][number % len(rows[Patient])] | names
            new[Patient].append(patient | {"id": patient_id, "search_text": name.lower()})
            for count in range(visits_each if number else long_history):
                visit = whole[count % len(whole)]
                day = date.today() - timedelta(days=30 * count)
                copy = visit | {"id": new_id(), "patient_id": patient_id, "day": day}
                new[Visit].append(copy)
                _copy_recordings(owned, new, visit["id"], copy["id"], all_tasks=number == 0)
        with clinic.writing() as session:
            for kind in rows:
                session.execute(insert(kind.__table__), new[kind])
    with clinic.writing() as session:
        refresh_standing(session, ids[0])
    return clinic


def _copy_recordings(owned, new, visit_id, copy_id, all_tasks):
    for recording in owned[Recording][visit_id]:
        if all_tasks or recording["task"] is Task.PICTURE:
            take = recording | {"id": new_id(), "visit_id": copy_id, "audio_name": None}
            new[Recording].append(take)
            for result in owned[Result][recording["id"]]:
                new[Result].append(copy := result | {"id": new_id(), "recording_id": take["id"]})
                scores = owned[StoredScore][result["id"]]
                new[StoredScore] += [score | {"result_id": copy["id"]} for score in scores]


if __name__ == "__main__":
    from dashboard.server.launch import Launch, serve

    serve(Launch(Clinic.open(Path(sys.argv[1]), is_demo=True)), 0, open_browser=False)
