"""A table as rows of plain values, which knows how to point at a cell. pandas does the reading."""

from __future__ import annotations

import math
import os
import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from kith._errors import KithError

if TYPE_CHECKING:
    import pandas

_NOT_AVAILABLE = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
_TRUTHS = {"true": True, "false": False}
_NUMERAL = re.compile(r"[-+\u2212]?\d+([.,]\d+)*")
_THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def tidy(value: Any) -> Any:
    """As Python's own type, and with text in one form whoever typed it. None for a blank."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip() or None
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return value


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) and "_" not in str(value) else None


class Sheet:
    """`rows` holds each row's label and its cells by column. Blank cells and rows are left out."""

    def __init__(
        self,
        name: str,
        rows: Iterable[tuple[Hashable, Mapping[Any, Any]]],
        separator: str | None = None,
    ) -> None:
        self.name = name
        self._separator = separator  # Only a file has one, and its numbers are still text.
        self.rows: list[tuple[Hashable, dict[str, Any]]] = []
        for label, cells in rows:
            filled = {str(k): v for k, cell in cells.items() if (v := tidy(cell)) is not None}
            if filled:
                self.rows.append((label, filled))
        self.columns = list(dict.fromkeys(column for _, cells in self.rows for column in cells))

    def error(self, detail: str, row: Hashable = None, column: str | None = None) -> KithError:
        return KithError(detail, table=self.name, row=row, column=column)

    def find(self, *names: str) -> str | None:
        """The column that has one of these names, in any case."""
        found = [column for column in self.columns if column.strip().lower() in names]
        if len(found) > 1:
            raise self.error(f'means the same as "{found[0]}"', column=found[1])
        return found[0] if found else None

    def require(self, *names: str) -> str:
        column = self.find(*names)
        if column is None and self.rows:
            raise self.error(
                f'no column is named "{names[0]}" among {self.columns}. The names must be in the '
                "first row, with values under them"
            )
        return column or names[0]

    def number(self, value: Any, row: Hashable, column: str) -> float | None:
        """None if it is marked as not available."""
        text = unicodedata.normalize("NFKC", str(value)).replace("\u2212", "-")
        if self._separator in (";", "\t"):  # These are usual where the comma marks decimals.
            if _THOUSANDS_OR_DECIMALS.fullmatch(text):
                detail = f"{value!r} may have thousands or decimals: drop the mark, or add a 0"
                raise self.error(detail, row, column)
            text = text.replace(",", ".")
        number = _number(text)
        if number is None and str(value) not in _NOT_AVAILABLE:
            raise self.error(f"{value!r} is not a number, such as 0.25 or 1200", row, column)
        return number

    def infer(self, column: str) -> None:
        """Gives a file's column its type. One that has any number in it must be all numbers."""
        filled = [(row, cells) for row, cells in self.rows if column in cells and self._separator]
        known = [str(c[column]) for _, c in filled if c[column] not in _NOT_AVAILABLE]
        if any(_number(text) is not None or _NUMERAL.fullmatch(text) for text in known):
            for row, cells in filled:
                cells[column] = tidy(self.number(cells[column], row, column))
        elif known and all(text.lower() in _TRUTHS for text in known):
            for _, cells in filled:
                cells[column] = _TRUTHS.get(cells[column].lower())


def _read_file(name: str, path: str | os.PathLike[str]) -> tuple[pandas.DataFrame, str]:
    import pandas

    try:
        # Opened here because pandas would fetch a name that looks like a URL.
        with open(path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("error", pandas.errors.ParserWarning)
            separator = chr(max(b",;\t", key=file.readline().count))
            file.seek(0)
            frame = pandas.read_csv(
                file,
                sep=separator,
                dtype=str,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                index_col=False,
            )
    except UnicodeDecodeError:
        detail = "is not CSV in UTF-8: save it as that, or read it with pandas and pass the frame"
        raise KithError(f"{path} {detail}", table=name) from None
    except (OSError, ValueError, pandas.errors.ParserWarning) as error:
        detail = f"{path} is not CSV with the names in its first row: {str(error).strip()}"
        raise KithError(detail, table=name) from None
    frame.index += 2  # As a spreadsheet numbers the rows under a heading.
    return frame, separator


def read_sheet(name: str, table: pandas.DataFrame | str | os.PathLike[str]) -> Sheet:
    frame: pandas.DataFrame
    frame, separator = (
        _read_file(name, table) if isinstance(table, str | os.PathLike) else (table, None)
    )
    labels = list(frame.index)
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    for column in frame.columns[frame.columns.duplicated()]:
        raise KithError("is there twice", table=name, column=str(column))
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return Sheet(name, zip(labels, records, strict=False), separator)
