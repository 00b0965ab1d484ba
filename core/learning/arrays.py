"""Array types, and how a fitted array is named in JSON while it lives in a tensor file."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema, SerializationInfo, ValidationInfo
from pydantic_core import core_schema

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def _store(array: NDArray[Any], info: SerializationInfo[dict[str, NDArray[Any]]]) -> str:
    name = f"tensor_{len(info.context):03d}"
    info.context[name] = np.ascontiguousarray(array)
    return name


def _fetch(name: str, info: ValidationInfo[dict[str, NDArray[Any]]]) -> NDArray[Any]:
    return info.context[name]


_BY_NAME = core_schema.with_info_plain_validator_function(
    _fetch, serialization=core_schema.plain_serializer_function_ser_schema(_store, info_arg=True)
)

Tensor = Annotated[Floats, GetPydanticSchema(lambda _type, _handler: _BY_NAME)]
"""Pass a dictionary of tensors as pydantic's `context` to store or fetch these."""


def sigmoid(logit: Floats) -> Floats:
    # This form can't overflow, and spares a page the import of scipy.
    return 0.5 + 0.5 * np.tanh(0.5 * logit)
