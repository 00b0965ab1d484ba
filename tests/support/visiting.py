"""The steps of a visit, as a clinician takes them in the browser."""

import numpy as np
from playwright.sync_api import expect

from core.audio.decode import decode
from tests.support.server import PATIENCE_MS, press, settle, tick
from tests.support.sounds import as_sound, saved

MICROPHONE_RATE = 48_000
"""Chromium applies its voice processing at this rate, and not at its fake device's default."""


def reading(shared, speaker, seconds):
    clips = sorted((shared / "read-speech" / speaker).glob("*.flac"))
    samples = np.concatenate([decode(clip, MICROPHONE_RATE).mono for clip in clips])
    return as_sound(samples[: seconds * MICROPHONE_RATE], MICROPHONE_RATE)


def cue(sound, microphone):
    """Have the fake microphone play `sound` once, a second after it is next opened."""
    # At the file's end Chromium repeats its last buffer, which must be silence and not a buzz.
    saved(as_sound(np.pad(sound.mono, sound.rate), sound.rate), microphone)
    return sound.duration_s + 1.5


def start_visit(page):
    tick(page, "The patient agrees to be recorded today")
    press(page, "Start the visit")
    expect(page.get_by_role("button", name="Test the microphone")).to_be_visible()
    settle(page)


def start_recording(page, label="Start recording"):
    settle(page)
    press(page, label)
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()


def record(page, seconds, label="Start recording"):
    start_recording(page, label)
    page.wait_for_timeout(1000 * seconds)
    press(page, "Stop")
    expect(page.get_by_role("button", name="Record again")).to_be_visible()


def finish_visit(page):
    press(page, "Finish")
    press(page, "Finish and see results")
    expect(page.get_by_role("link", name="Explanation")).to_be_visible()


def await_analysis(page):
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_enabled(timeout=PATIENCE_MS)
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=PATIENCE_MS)
    settle(page)
