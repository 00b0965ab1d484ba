"""Measures that were taken, beside the reasons for those that could not be."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Measured:
    values: dict[str, float] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)

    @classmethod
    def withholding(cls, keys: Iterable[str], reason: str) -> Measured:
        return cls(withheld=dict.fromkeys(keys, reason))

    def __or__(self, other: Measured) -> Measured:
        return Measured(self.values | other.values, self.withheld | other.withheld)
