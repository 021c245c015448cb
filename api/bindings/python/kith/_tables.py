"""Definitions from tables of people and ties, or from a graph."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from kith._errors import KithError
from kith._library import Source, encode, read_source
from kith._local import World
from kith._sheet import Sheet, read_sheet, tidy

if TYPE_CHECKING:
    import networkx
    import pandas

_COMMONS = "commons"
_MINGLING = {"actions": [{"id": "mingle", "at": _COMMONS, "minutes": [30, 90], "base": 1}]}
_YEAR = 525_600  # The default of the setting cradle.year.
_REGARD = 0.5
_IDS = ("home", "place", "partner")
_LISTS = ("tags", "groups")
_AMOUNTS = ("trait", "value", "need", "skill", "talent")
_NOT_IN_AN_ID = re.compile(r'[\s\x00-\x1f\x7f-\x9f<>=!+*:/|"\[\]]')


def _id_of(value: Any) -> str:
    return _NOT_IN_AN_ID.sub("_", str(tidy(value)))


class _Builder:
    """Builds a definition, and remembers which cell each part of it came from."""

    def __init__(self, base: Source | None) -> None:
        try:
            self.world: dict[str, Any] = json.loads(
                read_source(_MINGLING if base is None else base)
            )
        except ValueError as error:
            raise KithError(f"the base is not JSON: {error}") from None
        self._people: dict[str, tuple[str, dict[str, Any]]] = {}  # By id: a pointer, and a person.
        self._cells: dict[str, tuple[Sheet, Hashable, str]] = {}  # By pointer.
        self._places = self.world.setdefault("places", [])
        if base is None or not self._places:
            self._places.append({"id": _COMMONS})

    def _key_of(self, sheet: Sheet, column: str) -> tuple[str, ...]:
        """Where a column goes in a person's definition."""
        heading = str(tidy(column))
        if heading.isupper() or heading.istitle():
            heading = heading.lower()
        kind, _, name = heading.partition(".")
        if sheet.find(heading.lower()) and heading.lower() in ("id", "name", "age", *_IDS, *_LISTS):
            return (heading.lower(),)
        if kind.lower() in _AMOUNTS and name:
            return f"{kind.lower()}s", name
        if heading.lower() in ("money", "var.money"):
            return "vars", "money"
        name = name if kind.lower() == "var" else heading
        if not name.isidentifier():
            detail = "must be named by one word, such as age or club, or as trait.<name>"
            raise sheet.error(detail, column=column)
        sheet.infer(column)
        return "vars", name

    def _born(self, age: float) -> float:
        year = self.world.get("moduleConfig", {}).get("cradle", {}).get("year", _YEAR)
        return float(self.world.get("start", 0) - age * year)

    def _read_cell(
        self, sheet: Sheet, row: Hashable, column: str, key: tuple[str, ...], value: Any
    ) -> Any:
        if key[0] in ("id", *_IDS):
            return _id_of(value)
        if key[0] in _LISTS:
            words = value if isinstance(value, list | tuple) else re.split("[,;]", str(value))
            return [_id_of(word) for word in words if tidy(word) is not None]
        if key[0] == "name":
            return str(value)
        if key[0] == "vars" and key[1] != "money":
            return value
        number = sheet.number(value, row, column)
        if key[0] != "age" or number is None:
            return number
        if number < 0:
            raise sheet.error("an age must be 0 or more", row, column)
        return self._born(number)

    def add_people(self, sheet: Sheet) -> None:
        id_column = sheet.require("id")
        keys = {column: self._key_of(sheet, column) for column in sheet.columns}
        people = self.world.setdefault("people", [])
        for row, cells in sheet.rows:
            if id_column not in cells:
                raise sheet.error("is blank", row, id_column)
            at = f"/people/{len(people)}"
            person: dict[str, Any] = {"name": str(cells[id_column]), "home": self._places[0]["id"]}
            for column, cell in cells.items():
                value = self._read_cell(sheet, row, column, keys[column], cell)
                if value is not None:
                    *outer, key = ("born",) if keys[column] == ("age",) else keys[column]
                    (person.setdefault(outer[0], {}) if outer else person)[key] = value
                    self._cells["/".join([at, *outer, key])] = sheet, row, column
            if person["id"] in self._people:
                raise sheet.error(f'an earlier row has the id "{person["id"]}"', row, id_column)
            if person["name"] == person["id"]:
                del person["name"]
            self._people[person["id"]] = at, person
            people.append(person)
        added = [person for _, person in self._people.values()]
        _declare(self._places, [p[key] for p in added for key in ("home", "place") if key in p])
        if groups := [group for person in added for group in person.get("groups", ())]:
            _declare(self.world.setdefault("relations", {}).setdefault("groups", []), groups)

    def _tied(self, sheet: Sheet, row: Hashable, column: str, cell: Any) -> str:
        if cell is None:
            raise sheet.error("is blank", row, column)
        if _id_of(cell) not in self._people:
            raise sheet.error(f'nobody has the id "{cell}"', row, column)
        return _id_of(cell)

    def add_ties(self, sheet: Sheet, directed: bool, regard: str | None) -> None:
        ends = sheet.require("source", "from"), sheet.require("target", "to")
        column = sheet.require(regard.lower()) if regard else sheet.find("regard") or "regard"
        ties: dict[tuple[str, str], tuple[float, Hashable]] = {}
        for row, cells in sheet.rows:
            a, b = (self._tied(sheet, row, end, cells.get(end)) for end in ends)
            given = sheet.number(cells.get(column, _REGARD), row, column)
            amount = _REGARD if given is None else given
            if a == b:
                raise sheet.error(f'"{a}" is tied to themselves', row, ends[1])
            first, first_row = ties.setdefault((a, b), (amount, row))
            if first != amount:
                raise sheet.error(f"row {first_row} gives this tie {first}", row, column)
        mirrored = {} if directed else {(b, a): tie for (a, b), tie in ties.items()}
        for (a, b), (amount, row) in (mirrored | ties).items():
            at, person = self._people[a]
            person.setdefault("regard", {})[b] = amount
            self._cells[f"{at}/regard/{b.replace('~', '~0')}"] = sheet, row, column

    def checked(self) -> dict[str, Any]:
        """The library knows what is valid. This only turns its pointer back into a cell."""
        try:
            World(encode(self.world)).close()
        except KithError as error:
            pointer = error.pointer or ""
            while pointer and pointer not in self._cells:
                pointer = pointer.rpartition("/")[0]
            if pointer:
                sheet, error.row, error.column = self._cells[pointer]
                error.table = sheet.name
            raise
        return self.world


def _declare(rows: list[dict[str, Any]], ids: list[str]) -> None:
    declared = {row.get("id") for row in rows}
    rows += [{"id": each} for each in dict.fromkeys(ids) if each not in declared]


def from_tables(
    people: pandas.DataFrame | str | os.PathLike[str],
    ties: pandas.DataFrame | str | os.PathLike[str] | None = None,
    *,
    base: Source | None = None,
    directed: bool = False,
    regard: str | None = None,
) -> dict[str, Any]:
    """A definition with these people, added to `base`. A table is a DataFrame or a CSV file.

    People have an `id`, and may have a `name`, an `age` in years, a `home`, a `place`, a `partner`,
    `tags`, `groups`, and columns such as `trait.wit`. Any other column is a variable. Ties have a
    `source`, a `target` and perhaps a `regard`, or the column that `regard` names. A tie goes both
    ways unless `directed`. Without a base, everyone mingles in one place.
    """
    builder = _Builder(base)
    builder.add_people(read_sheet("people", people))
    if ties is not None:
        builder.add_ties(read_sheet("ties", ties), directed, regard)
    return builder.checked()


def from_graph(
    graph: networkx.Graph, *, base: Source | None = None, regard: str | None = None
) -> dict[str, Any]:
    """The same from a networkx graph, whose attributes are the columns."""
    nodes = ((node, {**data, "id": node}) for node, data in graph.nodes(data=True))
    edges = (((a, b), {**data, "source": a, "target": b}) for a, b, data in graph.edges(data=True))
    builder = _Builder(base)
    builder.add_people(Sheet("nodes", nodes))
    builder.add_ties(Sheet("edges", edges), graph.is_directed(), regard)
    return builder.checked()
