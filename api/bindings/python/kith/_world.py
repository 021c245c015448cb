"""What a local and a served world have in common: all but how a call reaches the world."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from kith._errors import KithError

if TYPE_CHECKING:
    import networkx
    import pandas

Args: TypeAlias = Mapping[str, Any]
Part: TypeAlias = Literal["save", "log"]

DAY = 1440
END_OF_TIME = 1e9


def span(days: float, hours: float, minutes: float) -> float:
    """The length in game minutes."""
    total = days * DAY + hours * 60 + minutes
    if not 0 <= total <= END_OF_TIME:
        raise KithError(f"a length of time must be from 0 to 1e9 minutes, not {total}")
    return total


def expression(text: str) -> str:
    """The "=" that world files put before an expression is optional here."""
    return text if str(text).startswith("=") else f"={text}"


class BaseWorld(ABC):
    """A running world. Times are game minutes.

    An input, a look or a view takes its arguments as keywords, as a dict, or both.
    """

    @property
    @abstractmethod
    def t(self) -> float:
        """The present time."""

    @abstractmethod
    def _advance(self, minutes: float) -> None: ...

    @abstractmethod
    def _call(self, kind: Literal["input", "look", "view"], name: str, args: Args) -> Any: ...

    @abstractmethod
    def _events(self, filters: Args) -> Iterator[dict[str, Any]]: ...

    @abstractmethod
    def _download(self, part: Part) -> bytes: ...

    @abstractmethod
    def fork(self) -> BaseWorld:
        """An independent copy of the world as it is now."""

    def advance(self, *, days: float = 0, hours: float = 0, minutes: float = 0) -> None:
        """Runs the world on. Ctrl-C stops it early, and leaves the world fit to go on."""
        self._advance(span(days, hours, minutes))

    def input(self, method: str, args: Args | None = None, /, **more: Any) -> Any:
        """Applies an input now, and gives its result."""
        return self._call("input", method, {**(args or {}), **more})["result"]

    def look(self, name: str, args: Args | None = None, /, **more: Any) -> Any:
        """Gives a look's result."""
        return self._call("look", name, {**(args or {}), **more})["result"]

    def view(self, path: str, args: Args | None = None, /, **more: Any) -> Any:
        """Gives a view, such as "exchanges" or "people/ines"."""
        return self._call("view", path, {**(args or {}), **more})

    @property
    def hash(self) -> str:
        """The hash of the whole state and history."""
        return str(self.look("hash"))

    def save(self, path: str | os.PathLike[str] | None = None) -> bytes:
        """Gives the saved game, which `World` opens, and writes it to `path` if there is one."""
        return self._export("save", path)

    def log(self, path: str | os.PathLike[str] | None = None) -> bytes:
        """The same for the log, which `kith replay` verifies."""
        return self._export("log", path)

    def _export(self, part: Part, path: str | os.PathLike[str] | None) -> bytes:
        text = self._download(part)
        if path is not None:
            Path(path).write_bytes(text)
        return text

    def people(self, **columns: str) -> pandas.DataFrame:
        """A row for each active person, by id, and a column for each expression.

        With no expression, it tells who is where and doing what.
        """
        import pandas

        if not columns:
            briefs = self.look("people")
            return pandas.DataFrame(briefs, columns=None if briefs else ["id"]).set_index("id")
        rows = self.look("each", exprs=[expression(text) for text in columns.values()])
        ids = pandas.Index([row[0] for row in rows], name="id")
        return pandas.DataFrame([row[1:] for row in rows], index=ids, columns=list(columns))

    def iter_events(
        self,
        *,
        type: str | None = None,
        who: str | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> Iterator[dict[str, Any]]:
        """The events so far, as dicts. `type` is a list with commas, and one may end in "*"."""
        filters = {"type": type, "who": who, "since": since, "until": until}
        return self._events({key: value for key, value in filters.items() if value is not None})

    def events(
        self,
        *,
        type: str | None = None,
        who: str | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> pandas.DataFrame:
        """The same by `seq`, with a column for `t`, `type`, `who` and each `data.<key>`."""
        import pandas

        events = list(self.iter_events(type=type, who=who, since=since, until=until))
        if not events:
            return pandas.DataFrame(columns=["seq", "t", "type", "who"]).set_index("seq")
        return pandas.json_normalize(events, max_level=1).set_index("seq")

    def graph(self) -> networkx.DiGraph:
        """Who knows whom. An edge has `regard`, `attraction`, `bond` and `grudge`."""
        import networkx

        graph = networkx.DiGraph()
        edges = []
        page = {"next": 0}
        while "next" in page:
            page = view = self.view("relations", after=page["next"], limit=10_000)
            graph.add_nodes_from((node.pop("id"), _given(node)) for node in view["nodes"])
            edges += [(edge.pop("from"), edge.pop("to"), _given(edge)) for edge in view["edges"]]
        graph.add_edges_from(edges)
        return graph


def _given(attributes: Args) -> dict[str, Any]:
    """networkx cannot write an attribute that is None."""
    return {key: value for key, value in attributes.items() if value is not None}
