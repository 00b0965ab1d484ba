"""Audio in and out. Streamlit's own socket would drop a long recording without a word."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from core.audio.encode import encode
from core.audio.sound import Span
from core.clinic import takes
from core.clinic.audit import note_listening
from core.clinic.clinic import Clinic
from core.clinic.pictures import picture_image
from core.clinic.recordings import sound_for_listening
from core.clinic.schema import Capture
from core.errors import CogvoxError, ConflictError, ForbiddenError, NotFoundError, StorageError
from core.faults import log_fault
from core.tasks import Task
from dashboard import running
from dashboard.charts.spectrogram import spectrogram_png

_LARGEST_BODY = 16_000_000
_STATUS = {ForbiddenError: 401, NotFoundError: 404, ConflictError: 409, StorageError: 507}


@dataclass(frozen=True)
class _NewTake:
    visit: str
    task: Task
    capture: Capture
    picture: str | None = None


_NEW_TAKE, _OFFSET, _TURNS = TypeAdapter(_NewTake), TypeAdapter(int), TypeAdapter(tuple[Span, ...])


def _begin(clinic: Clinic, _request: Request, body: bytes) -> Response:
    take = _NEW_TAKE.validate_json(body)
    take_id = takes.begin_take(clinic, take.visit, take.task, take.capture, take.picture)
    return JSONResponse({"id": take_id})


def _piece(clinic: Clinic, request: Request, body: bytes) -> Response:
    offset = _OFFSET.validate_python(request.query_params.get("offset"))
    turns = _TURNS.validate_json(request.headers.get("x-examiner-turns", "[]"))
    takes.add_piece(clinic, request.path_params["id"], offset, body, turns)
    return Response(status_code=204)


def _finish(clinic: Clinic, request: Request, _body: bytes) -> Response:
    takes.finish_take(clinic, request.path_params["id"])
    return Response(status_code=204)


def _audio(clinic: Clinic, request: Request, _body: bytes) -> Response:
    sound = sound_for_listening(clinic, request.path_params["id"])
    note_listening(clinic, request.path_params["id"])
    return Response(encode(sound, "wav"), media_type="audio/wav")


def _spectrogram(clinic: Clinic, request: Request, _body: bytes) -> Response:
    sound = sound_for_listening(clinic, request.path_params["id"])
    return Response(spectrogram_png(sound), media_type="image/png")


def _picture(clinic: Clinic, request: Request, _body: bytes) -> Response:
    image = picture_image(clinic, request.path_params["id"])
    if image is None:
        raise NotFoundError("This picture is a printed card.")
    return Response(image[0], media_type=image[1])


def _route(method: str, path: str, answer: Callable[[Clinic, Request, bytes], Response]) -> Route:
    def answer_or_explain(request: Request, body: bytes) -> Response:
        try:
            return answer(running.clinic(), request, body)
        except ValidationError:
            return PlainTextResponse("The request is malformed. Reload the page.", 400)
        except CogvoxError as error:
            return PlainTextResponse(str(error), _STATUS.get(type(error), 400))
        except Exception as error:  # Left to the server, its message would be logged.
            log_fault(error)
            return PlainTextResponse("Cogvox met a fault.", 500)

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > _LARGEST_BODY:
                    return PlainTextResponse("The piece is too large.", 413)
        except ClientDisconnect:
            return Response(status_code=400)
        return await run_in_threadpool(answer_or_explain, request, bytes(body))

    return Route(path, endpoint, methods=[method])


ROUTES = [
    _route("POST", "/api/takes", _begin),
    _route("PUT", "/api/takes/{id}/pieces", _piece),
    _route("POST", "/api/takes/{id}/finish", _finish),
    _route("GET", "/api/recordings/{id}/audio", _audio),
    _route("GET", "/api/recordings/{id}/spectrogram", _spectrogram),
    _route("GET", "/api/pictures/{id}", _picture),
]
