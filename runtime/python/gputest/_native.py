"""The functions of gputest/audit.hpp, and the hooks that they call back."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import traceback
from pathlib import Path

audit = ctypes.CDLL(str(Path(__file__).with_name("libgputest_audit.so")))
audit.gputest_audit_attach.restype = ctypes.c_char_p
audit.gputest_audit_end_test.restype = ctypes.c_char_p
audit.gputest_audit_notes.restype = ctypes.c_char_p
audit.gputest_audit_would_fail.restype = ctypes.c_bool

_ClearLastError = ctypes.CFUNCTYPE(None)
_Locate = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_size_t)


class _Hooks(ctypes.Structure):
    _fields_ = (
        ("clear_last_error", _ClearLastError),
        ("locate", _Locate),
        ("cupti", ctypes.c_char_p),
    )


def _clear_last_error() -> None:
    """Each copy of the CUDA runtime has a last error of its own."""
    if bindings := sys.modules.get("cuda.bindings.runtime"):
        bindings.cudaGetLastError()
    for major in (12, 13):
        with contextlib.suppress(OSError):
            ctypes.CDLL(f"libcudart.so.{major}", os.RTLD_NOLOAD).cudaGetLastError()


def _locate(place: int, size: int) -> bool:
    caller = sys._getframe(1)
    file = caller.f_code.co_filename
    text = os.fsencode(f"{file}:{caller.f_lineno}")[: size - 1]
    ctypes.memmove(place, text, len(text))
    # pytest gives this global to the test modules whose assertions it rewrites.
    installed = "-packages/" in file and "@pytest_ar" not in caller.f_globals
    importing = any(
        frame.f_code.co_filename.startswith("<frozen importlib")
        for frame, _ in traceback.walk_stack(caller)
    )
    return installed or importing


def _cupti_of_wheels() -> bytes | None:
    """PyTorch needs the CUPTI that it came with, and a process loads only one of a name."""
    for folder in sys.path:
        if found := sorted(Path(folder).glob("nvidia/*/lib/libcupti.so.*"), key=lambda p: p.name):
            return os.fsencode(found[-1])
    return None


_hooks = _Hooks(_ClearLastError(_clear_last_error), _Locate(_locate), _cupti_of_wheels())


def attach() -> str:
    """Returns why the audit cannot attach, or ""."""
    obstacle: bytes = audit.gputest_audit_attach(ctypes.byref(_hooks))
    return obstacle.decode(errors="replace")
