"""Recognising a recording before its turn: while it is still being made, or beside Praat.

A listener is reused only for audio that begins with exactly the samples it has heard, so the
result is always the one that hearing the finished recording afresh would give.
"""

import hashlib
import time
from dataclasses import dataclass, field

from core.analysis.setup import Setup
from core.audio.sound import SPEECH_RATE, Samples
from core.measures.fluency.mishearings import animals_like
from core.speech.hearing import Hearing
from core.speech.listen import Listener
from core.speech.models import Progress, no_progress
from core.tasks import Task

_UNSETTLED = SPEECH_RATE // 2
"""The end of a growing recording, which the resampler will still revise."""
_KEPT_S = 300


@dataclass
class _Begun:
    setup: Setup
    listener: Listener
    digest: hashlib._Hash = field(default_factory=hashlib.sha256)
    used_at: float = 0.0

    def continues_into(self, samples: Samples, setup: Setup) -> bool:
        heard = self.listener.sample_count
        return (
            (self.setup.task, self.setup.english) == (setup.task, setup.english)
            and (len(samples) == heard if self.listener.flushed else len(samples) >= heard)
            and hashlib.sha256(samples[:heard].data).digest() == self.digest.digest()
        )

    def hear(self, samples: Samples, progress: Progress = no_progress) -> None:
        new = samples[self.listener.sample_count :]
        self.listener.feed(new, progress)
        self.digest.update(new.data)


_begun: list[_Begun] = []


def hear_ahead(samples: Samples, setup: Setup, *, growing: bool) -> None:
    settled = samples[:-_UNSETTLED] if growing else samples
    begun = _resume(settled, setup)
    begun.hear(settled)
    if growing:
        begun.listener.catch_up()
    else:
        begun.listener.flush()
    begun.used_at = time.monotonic()
    _begun.append(begun)


def hear_rest(samples: Samples, setup: Setup, progress: Progress = no_progress) -> Hearing:
    begun = _resume(samples, setup)
    begun.hear(samples, progress)
    return begun.listener.finish(setup.examiner_turns or ())


def _resume(samples: Samples, setup: Setup) -> _Begun:
    _begun[:] = [each for each in _begun if time.monotonic() - each.used_at < _KEPT_S]
    matching = [n for n, each in enumerate(_begun) if each.continues_into(samples, setup)]
    if matching:
        return _begun.pop(max(matching, key=lambda n: _begun[n].listener.sample_count))
    alternatives = animals_like if setup.task is Task.ANIMALS else None
    return _Begun(setup, Listener(setup.task, english=setup.english, alternatives=alternatives))
