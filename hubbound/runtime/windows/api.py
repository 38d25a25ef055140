"""The calls to Windows that Python's standard library lacks."""

from __future__ import annotations

import ctypes
import msvcrt
import sys
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p

assert sys.platform == "win32"

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_KERNEL.CreateJobObjectW.restype = _KERNEL.CreateFileW.restype = c_void_p
_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
_MAY_BREAK_AWAY = 0x800
_READ_AND_APPEND = 0x80000004
_SHARE_ALL = 7
_OPEN_ALWAYS = 4


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("counters", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class Job:
    """A process and all that it starts. They end with the dispatcher, unless they are let go."""

    def __init__(self, suspended: int) -> None:
        """Take in a process that has not run yet, and so has no child, and let it run."""
        self.handle = c_void_p(_KERNEL.CreateJobObjectW(None, None))
        self._set(_KILL_ON_CLOSE | _MAY_BREAK_AWAY)
        _KERNEL.AssignProcessToJobObject(self.handle, c_void_p(suspended))
        ctypes.WinDLL("ntdll").NtResumeProcess(c_void_p(suspended))

    def end(self) -> None:
        """End every process in the job."""
        _KERNEL.TerminateJobObject(self.handle, 1)
        _KERNEL.CloseHandle(self.handle)

    def let_go(self) -> None:
        """Leave running what is still in the job."""
        self._set(_MAY_BREAK_AWAY)
        _KERNEL.CloseHandle(self.handle)

    def _set(self, flags: int) -> None:
        limits = _Limits(flags=flags)
        size = ctypes.sizeof(limits)
        _KERNEL.SetInformationJobObject(self.handle, _EXTENDED_LIMITS, ctypes.byref(limits), size)


def open_for_appending(path: str) -> int:
    """With Python's O_APPEND, two processes overwrite each other and neither can move the file."""
    access = c_uint32(_READ_AND_APPEND)
    handle = _KERNEL.CreateFileW(path, access, _SHARE_ALL, None, _OPEN_ALWAYS, 0, None)
    if handle == c_void_p(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, 0)
