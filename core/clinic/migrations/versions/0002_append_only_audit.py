"""Have the database itself refuse any change to the audit log but a new entry."""

from alembic import op

revision = "0002"
down_revision = "0001"

REFUSAL = "'The audit log is append-only'"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for name, when in {
            "update": "UPDATE ON audit",
            "delete": "DELETE ON audit",
            "replace": "INSERT ON audit WHEN EXISTS (SELECT 1 FROM audit WHERE id = NEW.id)",
        }.items():
            op.execute(
                f"CREATE TRIGGER audit_no_{name} BEFORE {when} "
                f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION {REFUSAL}; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
            "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()"
        )
