"""The calls of kith.h, and the JSON that they take."""

import ctypes
import json
import locale
import os
import threading
import weakref
from collections.abc import Mapping
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeAlias

from kith._errors import KithError, error_of

Source: TypeAlias = Mapping[str, Any] | str | bytes | os.PathLike[str]

MINUTE = 1_000_000
NEVER = 2**63 - 1
MORE = 1
GONE = 410
BUDGET = 5000  # Some hundredths of a second. Python sees Ctrl-C only between calls.

_HERE = Path(__file__).parent


class Options(ctypes.Structure):
    _fields_ = (
        ("seed", c_char_p),
        ("event_bytes", c_size_t),
        ("players", c_bool),
        ("logged", c_bool),
        ("monitor", c_char_p),
        ("monitor_args", c_char_p),
        ("players_on_demand", c_bool),
        ("log_bytes", c_size_t),
        ("event_bytes_a_person", c_size_t),
        ("as_content", c_bool),
        ("content", c_void_p),
    )


class Status(ctypes.Structure):
    _fields_ = (
        ("now", c_int64),
        ("next_due", c_int64),
        ("inputs", c_int64),
        ("events", c_int64),
        ("events_dropped", c_int64),
        ("people", c_int64),
        ("work", c_int64),
        ("logged", c_char_p),
    )


class Query(ctypes.Structure):
    _fields_ = (
        ("after", c_int64),
        ("through", c_int64),
        ("since", c_int64),
        ("until", c_int64),
        ("types", c_char_p),
        ("who", c_char_p),
        ("player", c_char_p),
        ("limit", c_int64),
        ("landmarks", c_bool),
        ("lenient", c_bool),
        ("ended", c_bool),
        ("take", c_void_p),
        ("context", c_void_p),
        ("heeded", c_bool),
    )


_CALLS: dict[str, tuple[Any, ...]] = {  # The result, and then the arguments.
    "open": (c_int, c_char_p, c_size_t, POINTER(Options), POINTER(c_void_p)),
    "close": (None, c_void_p),
    "answer": (c_char_p, c_void_p, c_void_p),
    "status": (None, c_void_p, POINTER(Status)),
    "advance": (c_int, c_void_p, c_int64, c_int64),
    "input": (c_int, c_void_p, c_char_p, c_char_p, c_char_p),
    "look": (c_int, c_void_p, c_char_p, c_char_p, c_char_p),
    "view": (c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_void_p),
    "save": (c_int, c_void_p, c_int, c_void_p, c_void_p),
    "events": (c_int, c_void_p, POINTER(Query)),
    "sweep_open": (c_int, c_char_p, c_size_t, c_char_p, POINTER(c_void_p)),
    "sweep_run": (c_int, c_void_p, c_int64, c_int64),
}


def _load() -> dict[str, Any]:
    library = ctypes.CDLL(str(_HERE / "libkith.so"))
    calls = {name: library[f"kith_{name}"] for name in _CALLS}
    for name, (result, *arguments) in _CALLS.items():
        calls[name].restype, calls[name].argtypes = result, arguments
    return calls


_calls = _load()

_libc = ctypes.CDLL(None)
_libc.newlocale.restype = _libc.uselocale.restype = c_void_p
_C_LOCALE = c_void_p(_libc.newlocale(1 << locale.LC_NUMERIC, b"C", None))


def _call(name: str, *arguments: object) -> Any:
    """The library reads numbers with strtod, which a program's decimal comma would mislead."""
    before = c_void_p(_libc.uselocale(_C_LOCALE))
    try:
        return _calls[name](*arguments)
    finally:
        _libc.uselocale(before)


class Handle:
    """Owns a `Kith *`. Threads take turns at it, and a failure is raised."""

    def __init__(self, opener: str, text: bytes, how: Options | bytes) -> None:
        self._pointer = c_void_p()
        self._lock = threading.Lock()
        self._free = weakref.finalize(self, _calls["close"], self._pointer)
        self._free.atexit = False  # Another thread may still be using it then.
        self.opening = self._answer(_call(opener, text, len(text), how, self._pointer))

    def _answer(self, code: int) -> bytes:
        answer: bytes = _calls["answer"](self._pointer, None)
        if code > MORE:
            raise error_of(json.loads(answer))
        return answer

    def _invoke(self, name: str, *arguments: object) -> Any:
        if not self._free.alive:
            raise KithError("the world is closed")
        return _call(name, self._pointer, *arguments)

    def call(self, name: str, *arguments: object) -> tuple[bytes, bool]:
        """Gives the answer, and whether there is more to do."""
        with self._lock:
            code = self._invoke(name, *arguments)
            return self._answer(code), code == MORE

    def status(self) -> Status:
        status = Status()
        with self._lock:
            self._invoke("status", status)
        return status

    def close(self) -> None:
        with self._lock:
            self._free()


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's and pandas' numbers and arrays.
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it has no {type(value).__name__}")


def encode(value: object) -> bytes:
    try:
        return json.dumps(value, default=_plain, allow_nan=False).encode()
    except (TypeError, ValueError) as error:
        raise KithError(f"this cannot be sent as JSON: {error}") from None


def c_text(value: object) -> bytes | None:
    if "\0" in str(value):
        raise KithError(f"{value!r} holds a NUL")
    return None if value is None else str(value).encode(errors="surrogatepass")


def read_source(source: Source) -> bytes:
    """The text of a dict, a file or a bundled world. As on the command line, a file comes first."""
    if isinstance(source, bytes):
        return source
    if isinstance(source, Mapping):
        return encode(source)
    bundled = {path.stem: path for path in sorted(_HERE.glob("*.json"))}
    path = Path(source) if os.path.isfile(source) else bundled.get(str(source), Path(source))
    try:
        return path.read_bytes()
    except OSError as error:
        names = ", ".join(bundled)
        raise KithError(f"{source}: {error.strerror}; the bundled worlds are {names}") from None
