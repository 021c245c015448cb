"""The one exception."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class KithError(Exception):
    """A mistake. It says where by `pointer`, or by `table`, `row` and `column`."""

    detail: str
    pointer: str | None = None
    status: int | None = None
    """As over HTTP."""
    table: str | None = None
    row: Hashable = None
    """A file's row as a spreadsheet numbers it, a DataFrame's label, a node or an edge."""
    column: str | None = None
    errors: Sequence[Mapping[str, Any]] = ()
    """The `pointer` and `detail` of each mistake, if there were several."""

    def __post_init__(self) -> None:
        super().__init__(self.detail)

    def __str__(self) -> str:
        where = [
            self.table or self.pointer,
            None if self.row is None else f"row {self.row}",
            self.column and f'column "{self.column}"',
        ]
        return ": ".join(filter(None, [", ".join(filter(None, where)), self.detail]))


def error_of(problem: Mapping[str, Any]) -> KithError:
    """The exception for a problem document."""
    return KithError(
        problem["detail"],
        problem.get("pointer"),
        problem["status"],
        errors=problem.get("errors", ()),
    )
