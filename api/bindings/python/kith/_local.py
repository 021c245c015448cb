"""A world inside this process."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, Literal

from kith._errors import KithError
from kith._library import (
    BUDGET,
    GONE,
    MINUTE,
    NEVER,
    Handle,
    Options,
    Query,
    Source,
    c_text,
    encode,
    read_source,
)
from kith._world import END_OF_TIME, Args, BaseWorld, Part

_EVENT_BYTES = 16 << 20
_LOG_BYTES = 64 << 20
_PARTS = {"save": 0, "log": 2}  # KithPart


def _time(minutes: float) -> int:
    return round(max(-END_OF_TIME, min(END_OF_TIME, minutes)) * MINUTE)


class World(BaseWorld):
    """Opens a bundled world's name, a dict, or a world file, saved game or log by path or bytes."""

    def __init__(self, source: Source, seed: str | int | None = None) -> None:
        options = Options(seed=c_text(seed), event_bytes=_EVENT_BYTES, log_bytes=_LOG_BYTES)
        self._handle = Handle("open", read_source(source), options)
        self._events_before = self._handle.status().events_dropped

    def close(self) -> None:
        """Frees the world now, instead of when it is collected."""
        self._handle.close()

    def __enter__(self) -> World:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[World], tuple[bytes]]:
        return World, (self.save(),)

    @property
    def t(self) -> float:
        return float(self._handle.status().now / MINUTE)

    def fork(self) -> World:
        """An independent copy of the world as it is now. Its events and log begin here."""
        return World(self.save())

    def _advance(self, minutes: float) -> None:
        until = self._handle.status().now + _time(minutes)
        more = True
        while more:
            _, more = self._handle.call("advance", until, BUDGET)

    def _call(self, kind: Literal["input", "look", "view"], name: str, args: Args) -> Any:
        reader = [None] if kind == "view" else []
        return json.loads(self._handle.call(kind, None, c_text(name), encode(args), *reader)[0])

    def _events(self, filters: Args) -> Iterator[dict[str, Any]]:
        query = Query(
            through=NEVER,
            since=_time(filters.get("since", 0)),
            until=_time(filters.get("until", END_OF_TIME)),
            types=c_text(filters.get("type")),
            who=c_text(filters.get("who")),
            limit=10_000,
        )
        more = True
        while more and not query.ended:
            try:
                page, more = self._handle.call("events", query)
            except KithError as error:
                if error.status != GONE or query.after >= self._events_before:
                    raise
                query.after = self._events_before  # A saved game holds no events.
            else:
                yield from json.loads(page)["events"]

    def _download(self, part: Part) -> bytes:
        return self._handle.call("save", _PARTS[part], None, None)[0]
