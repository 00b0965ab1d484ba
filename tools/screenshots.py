"""Retake the pictures in docs/images/ from the demo: `python -m tools.screenshots`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tests.support import visiting
from tests.support.server import Server, browser_page, follow, press, settle

IMAGES = Path(__file__).parents[1] / "docs" / "images"
_WIDTH = 1100


def save(page: Page, name: str, shown: str, height: int) -> None:
    page.set_viewport_size({"width": _WIDTH, "height": height})
    page.get_by_text(shown).first.wait_for()
    settle(page)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)  # Charts and the spectrogram are drawn after the page.
    picture = Image.open(io.BytesIO(page.screenshot()))
    picture.save(IMAGES / f"{name}.webp", quality=85)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with Server("demo", "--no-browser", "--port", 0) as server, browser_page() as page:
        page.goto(server.link)
        save(page, "patients", "Needs attention", 640)
        press(page, "Ada Example")
        save(page, "history", "grey band", 960)
        page.get_by_role("region", name="Visits").get_by_role("button").first.click()
        save(page, "result", "analysis version", 1240)
        follow(page, "Explanation")
        save(page, "explanation", "weighed most", 1120)
        follow(page, "Report")
        save(page, "report", "Sign the report", 1180)
        follow(page, "History")
        follow(page, "New visit")
        visiting.start_visit(page)
        press(page, "Next: Picture description")
        save(page, "visit", "Skip this task", 1000)


if __name__ == "__main__":
    main()
