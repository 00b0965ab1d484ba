"""The recorder. Its audio goes straight to the server; the page learns only that it is saved."""

from core.tasks import Task
from dashboard.components.mount import mount

_LONGEST_TEST_S = 60


def recorder(
    visit_id: str, task: Task, saved_id: str | None, picture: str | None, picture_shown: bool
) -> None:
    data = {
        "visit": visit_id,
        "task": task.value,
        "instruction": f"\u201c{task.protocol.instruction}\u201d",
        "limit_s": task.protocol.limit_s,
        "saved": saved_id,
        "picture": picture,
        "pictureShown": picture_shown,
    }
    mount("recorder", f"recorder-{visit_id}-{task}", data, "capture")


def microphone_check() -> None:
    instruction = "\u201cTo test the microphone, please tell me the days of the week.\u201d"
    data = {"instruction": instruction, "limit_s": _LONGEST_TEST_S}
    mount("recorder", "microphone-check", data, "capture")
