"""Looking at everything that a clinic has stored."""

from sqlalchemy import select

from core.clinic.archive import stored_tables


def rows_of(clinic, leave_out=("audit",)):
    with clinic.engine.connect() as connection:
        return {
            name: sorted(map(tuple, connection.execute(select(table))), key=repr)
            for name, table in stored_tables(connection).items()
            if name not in leave_out
        }


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
