"""Reusing the recogniser's large buffers, and giving memory back when a step ends.

glibc returns each buffer to the system when it is freed, and faulting the pages in again takes
over a third of the encoder's time.
"""

import ctypes
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def keep_freed_memory() -> None:
    """Call before the recogniser starts its threads, whose own arenas can't hold such buffers."""
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        _LIBC.mallopt(_M_MMAP_MAX, 0)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def release_freed_memory() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
