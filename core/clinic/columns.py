"""Column types that the schema is built from."""

from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import DateTime, Dialect, Enum, Text, TypeDecorator


def new_id() -> str:
    """Random, so that an old address can never open another patient's record."""
    return uuid4().hex


def now() -> datetime:
    return datetime.now(UTC)


def choice(options: type[StrEnum]) -> Enum:
    return Enum(
        options, native_enum=False, length=32, values_callable=lambda kind: [*map(str, kind)]
    )


class Json(TypeDecorator[Any]):
    """A value of the given Python type, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else self._adapter.dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_json(value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would forget the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
