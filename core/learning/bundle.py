"""A model on disk: two JSON files and a safetensors file, in a folder or a zip.

Loading one runs no code. The id is a digest of all three, so it also shows any damage.
"""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter
from safetensors import SafetensorError

from core.errors import InputError
from core.learning.card import Card
from core.learning.model import Model, Parts
from core.measures.catalogue import Group, keys_of

FORMAT, VERSION = "cogvox-model", 1
CARD, STRUCTURE, WEIGHTS = FILES = ("card.json", "model.json", "weights.safetensors")
FILE_LIMIT_MB = 64

_NOT_A_BUNDLE = (
    "This is not a Cogvox model: {}. Choose the folder that `cogvox train` wrote, or a zip "
    "exported from the Models page."
)
_DAMAGED = "This model is damaged or was edited: {}. Copy or export it again."

_CARD, _PARTS = TypeAdapter(Card), TypeAdapter(Parts)


def with_id(model: Model) -> Model:
    return Model(replace(model.card, id=json.loads(_files(model)[CARD])["id"]), model.parts)


def save_bundle(model: Model, directory: Path) -> None:
    files = _files(model)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # All are written before any is replaced, so a full disk spares an earlier model.
        for name, content in files.items():
            (directory / f"{name}.part").write_bytes(content)
        for name in files:
            (directory / f"{name}.part").replace(directory / name)
    except OSError as error:
        raise InputError(
            f"The model can't be saved in {directory}: {error.strerror}. Choose another folder."
        ) from error


def zip_bundle(model: Model) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in _files(model).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_card(source: Path | bytes) -> Card:
    """`source` is a bundle's folder, its zip, or the bytes of its zip."""
    return _verified(_read(source))


def load_bundle(source: Path | bytes) -> Model:
    """`source` is a bundle's folder, its zip, or the bytes of its zip."""
    files = _read(source)
    card = _verified(files)
    try:
        tensors = safetensors.numpy.load(files[WEIGHTS])
        model = Model(card, _PARTS.validate_python(json.loads(files[STRUCTURE]), context=tensors))
        with np.errstate(all="ignore"):
            _try_out(model)
    except (SafetensorError, ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(_DAMAGED.format("its weights don't fit its description")) from error
    return model


def _try_out(model: Model) -> None:
    """Parts that don't fit together should fail here, and not at a patient's visit."""
    parts, found = model.parts, []
    for predictor in filter(None, [parts.predictor, parts.voice_predictor]):
        # Two rows, as a single one broadcasts against anything.
        inputs = [np.array([m.midpoint, m.midpoint + 1]) for m in predictor.members]
        for member, X in zip(predictor.members, inputs, strict=True):
            found.append(member.vote(X.reshape(2, len(member.columns))).reshape(2))
        found.append(predictor.scores(predictor.votes(inputs)).reshape(2))
        if (mmse := predictor.mmse(inputs)) is not None:
            found.append(mmse.reshape(6))
    if space := parts.voice_space:
        if list(space.columns) != keys_of(Group.VOICE):
            raise ValueError("other voice measures")
        space.plot(np.zeros(len(space.columns)))
        found += [space.low.reshape(2 * len(space.columns)), space.high.reshape(space.low.size)]
    if not np.isfinite(np.concatenate(found)).all():
        raise ValueError("not a number")
    members = parts.predictor.members
    typical = {k: v for m in members for k, v in zip(m.columns, m.midpoint, strict=True)}
    model.score_many([(typical, model.card.task, s) for s in (model.card.transcript_source, None)])


def _files(model: Model) -> dict[str, bytes]:
    tensors: dict[str, Any] = {}
    structure = _PARTS.dump_python(model.parts, mode="json", context=tensors)
    weights = safetensors.numpy.save(tensors)
    card = {"format": FORMAT, "version": VERSION} | _CARD.dump_python(model.card, mode="json")
    card["id"] = _digest(card, structure, weights)
    return {
        CARD: json.dumps(card).encode(),
        STRUCTURE: json.dumps(structure).encode(),
        WEIGHTS: weights,
    }


def _digest(card: dict[str, Any], structure: Any, weights: bytes) -> str:
    # Of the parsed JSON, so that an editor's or git's line endings change nothing.
    text = json.dumps([card | {"id": ""}, structure], sort_keys=True)
    return hashlib.sha256(text.encode() + weights).hexdigest()[:16]


def _verified(files: dict[str, bytes]) -> Card:
    if CARD not in files:
        raise InputError(_NOT_A_BUNDLE.format(f"it has no {CARD}"))
    card = _parsed(files, CARD)
    if not isinstance(card, dict) or card.get("format") != FORMAT:
        raise InputError(_NOT_A_BUNDLE.format(f"its {CARD} is another program's"))
    if isinstance(version := card.get("version"), int) and version > VERSION:
        raise InputError(
            f"This model was made by a newer Cogvox (format {version}; this one reads up to "
            f"{VERSION}). Update Cogvox."
        )
    if missing := [name for name in FILES if name not in files]:
        raise InputError(_DAMAGED.format(f"{missing[0]} is missing"))
    if card.get("id") != _digest(card, _parsed(files, STRUCTURE), files[WEIGHTS]):
        raise InputError(_DAMAGED.format("its files don't match its id"))
    try:
        found = _CARD.validate_python(card)
        _ = found.result
    except (ValueError, KeyError, OverflowError) as error:
        raise InputError(_DAMAGED.format("its card is incomplete")) from error
    return found


def _parsed(files: dict[str, bytes], name: str) -> Any:
    try:
        return json.loads(files[name])
    except (ValueError, RecursionError) as error:
        raise InputError(_DAMAGED.format(f"{name} is not JSON")) from error


def _read(source: Path | bytes) -> dict[str, bytes]:
    try:
        if isinstance(source, Path) and source.is_dir():
            present = [name for name in FILES if (source / name).is_file()]
            return {name: _limited((source / name).open("rb"), name) for name in present}
        with zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source)) as archive:
            # A folder that was zipped by hand keeps its name inside the zip.
            entries = {PurePosixPath(entry).name: entry for entry in archive.namelist()}
            return {n: _limited(archive.open(entries[n]), n) for n in FILES if n in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(_NOT_A_BUNDLE.format("it is not a whole, readable zip file")) from error
    except OSError as error:
        where = source if isinstance(source, Path) else "this file"
        raise InputError(
            f"No model can be read from {where}: {error.strerror}. Check the path."
        ) from error


def _limited(stream: IO[bytes], name: str) -> bytes:
    with stream:
        content = stream.read(FILE_LIMIT_MB * 2**20 + 1)
    if len(content) > FILE_LIMIT_MB * 2**20:
        raise InputError(_NOT_A_BUNDLE.format(f"its {name} is over {FILE_LIMIT_MB} MB"))
    return content
