"""Read result CSVs: our own, pls4all's, and either after a spreadsheet has saved it."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np
import pandas as pd

from ..delimited import open_text, possible_headers, top_lines
from ..errors import UsageError
from ..records.results import COLUMNS, FORMAT_VERSION, IDENTITY, TEXT, Result
from ..registry.rules import LOOSEST_STRICT_TOLERANCE
from .upstream import with_verdicts

#: Starts the host of rows whose file names none. Two such files need not come from one machine.
UNKNOWN_HOST = "not recorded"

_KEYS = ("algorithm", "backend", "n", "p", "threads")
_REQUIRED = (*_KEYS, "kind", "ok", "median_ms", "binding_parity_ok", "reference_parity_ok")
_VERDICTS = ("exact", "drift", "divergent", "not_available", "not_run", "error", "comparator")
_CHOICES = {
    "status": ("passed", "failed", "skipped"),
    "binding_verdict": (*_VERDICTS, "not_applicable"),
    "reference_verdict": _VERDICTS,
    "evidence_strength": ("strict", "qualitative"),
}
_OURS = (*_CHOICES, "format_version")
_UPSTREAM = {"binding_parity_ref": "binding_baseline", "reference_parity_ref": "reference_id"}
_FLAGS = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False, "": None}
_FIELDS = {field.name: field for field in msgspec.structs.fields(Result)}
_TYPES = {name: (get_args(field.type) or [field.type])[0] for name, field in _FIELDS.items()}
_NUMBERS = [name for name, kind in _TYPES.items() if kind in (int, float) and name != "seed_base"]


def _header(path: Path) -> tuple[int, str, list[str]]:
    """The header's line, the separator and the column names. A title may stand above it."""
    with open_text(path) as stream:
        candidates = [
            (index, mark, [name.strip().lower().replace(" ", "_") for name in cells])
            for index, mark, cells in possible_headers(top_lines(stream))
        ]
    if not candidates:
        raise csv.Error("it is empty")
    line, mark, names = max(candidates, key=lambda each: len(set(each[2]) & set(_REQUIRED)))
    ours = _OURS if set(_OURS) & set(names) else ()
    if missing := [name for name in (*_REQUIRED, *ours) if name not in names]:
        raise csv.Error(f"it has no column {missing[0]}")
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise csv.Error(f"it has two columns {twice[0]}")
    return line, mark, names


def _cells(path: Path) -> pd.DataFrame:
    """The known columns as text, indexed by the row number that a spreadsheet shows."""
    if not path.is_file():
        raise UsageError(
            f"cannot read {path}: {'it is not a regular file' if path.exists() else 'no such file'}"
        )
    try:
        line, mark, names = _header(path)
        with open_text(path) as stream:
            cells = pd.read_csv(
                stream,
                sep=mark,
                skiprows=line,
                header=None,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
            )
    except (csv.Error, pd.errors.ParserError) as error:
        raise UsageError(f"{path} is not a result CSV ({str(error).strip()})") from error
    cells.index += line + 1
    repeats_header = cells[names.index("algorithm")] == cells.iat[0, names.index("algorithm")]
    repeats_header &= cells[names.index("backend")] == cells.iat[0, names.index("backend")]
    cells = cells.set_axis([_UPSTREAM.get(name, name) for name in names], axis="columns")
    nameless = cells[cells["algorithm"].str.strip() == ""]
    blank = [number for number, *row in nameless.itertuples() if not "".join(row).strip()]
    return cells.loc[~repeats_header, [name for name in COLUMNS if name in cells]].drop(blank)


def _check_decimal_mark(path: Path, cells: pd.DataFrame) -> None:
    """Either mark will do. In a file with both, 1,234 may be a thousand."""
    columns = [cells[name] for name in _NUMBERS if name in cells]
    digits = "".join("".join(column.tolist()) for column in columns)
    for column in columns if "," in digits and "." in digits else ():
        for number, text in column[column.str.fullmatch(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*")].items():
            raise UsageError(
                f"{path}, row {number}: {column.name} is {text!r}, in a file with both points and commas; "
                "save it with one decimal mark and no thousands separator"
            )


def _parser(name: str) -> tuple[Callable[[str], Any], str]:
    """How to read a column's cells, and what they must be."""

    def number(text: str) -> float:
        return float(text.replace(",", ".").strip() or "nan")

    def whole(text: str) -> int:
        # 2.500 may be thousands, so only the ".0" that a data frame adds is dropped.
        digits = text.strip().replace(",", ".").removesuffix(".0")
        return int(np.int64(digits if name in (*_KEYS, "format_version") else digits or 0))

    def free_text(text: str) -> str:
        if name in _KEYS and not text.strip():
            raise ValueError
        return text.strip().removeprefix("'")

    if name in _CHOICES:
        choices = {choice: choice for choice in _CHOICES[name]}
        return lambda text: choices[text.strip().lower()], f"one of {', '.join(choices)}"
    if name in TEXT:
        return free_text, "a name"
    if name in _NUMBERS:
        return (number, "a number") if _TYPES[name] is float else (whole, "a whole number")
    if _TYPES[name] is bool:
        return lambda text: _FLAGS[text.strip().lower()], "True or False"
    return (lambda text: text.strip().lower()) if name == "kind" else str.strip, "text"


def _typed(path: Path, cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """Most columns repeat a few values, so each distinct one is parsed once."""
    name = str(cells.name)
    parse, expected = _parser(name)
    codes, texts = pd.factorize(cells.to_numpy())
    values = []
    for code, text in enumerate(texts):
        try:
            values.append(parse(text))
        except (KeyError, ValueError, OverflowError):
            number = cells.index[codes == code][0]
            raise UsageError(f"{path}, row {number}: {name} is {text[:40]!r}, not {expected}") from None
    kind = _TYPES[name] if name in _NUMBERS else object
    return pd.Series(np.array(values, dtype=kind)[codes], index=cells.index, dtype=kind)


def _absent(name: str) -> Any:
    default = _FIELDS[name].default
    if name in _NUMBERS and default is None:
        return np.nan if _TYPES[name] is float else 0
    return "" if default is msgspec.NODEFAULT else default


def _read(path: Path, position: int) -> pd.DataFrame:
    cells = _cells(path)
    if cells.empty:
        raise UsageError(f"{path} holds no result rows")
    ours = "format_version" in cells
    for version in set(_typed(path, cells["format_version"])) - {FORMAT_VERSION} if ours else ():
        raise UsageError(f"{path} is in result format {version}, not {FORMAT_VERSION}; upgrade paritybench")
    _check_decimal_mark(path, cells)
    table = pd.DataFrame(
        {
            name: _typed(path, cells[name])
            if name in cells
            else pd.Series([_absent(name)] * len(cells), cells.index, None if name in _NUMBERS else object)
            for name in COLUMNS
        }
    )
    if (unknown := table["ok"].isna()).any():
        raise UsageError(f"{path}, row {unknown.idxmax()}: ok is empty, not True or False")
    if not ours:
        table = with_verdicts(table)
    table.loc[table["reference_parity_tolerance"] > LOOSEST_STRICT_TOLERANCE, "evidence_strength"] = (
        "qualitative"
    )
    table.loc[table["dataset"] == "", "dataset"] = "default"
    table.loc[table["host"] == "", "host"] = f"{UNKNOWN_HOST} (CSV {position})"
    return table


def read_history(paths: Sequence[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that stand, and the last row that each of them replaced, if any."""
    table = pd.concat([_read(path, position) for position, path in enumerate(paths, 1)], ignore_index=True)
    described = table[table["method_json"] != ""]
    descriptions = dict(zip(described["algorithm"], described["method_json"], strict=True))
    table["method_json"] = pd.Series(
        [descriptions.get(name, "") for name in table["algorithm"]], dtype=object
    )
    replaced = table.duplicated(list(IDENTITY), keep="last")
    earlier = table[replaced].drop_duplicates(list(IDENTITY), keep="last")
    return table[~replaced].reset_index(drop=True), earlier.reset_index(drop=True)


def read_results(paths: Sequence[Path]) -> pd.DataFrame:
    """One row per `IDENTITY`, with the columns of `Result`; a later file's row replaces an earlier one's.

    An empty cell is "" in text, NaN in a float, 0 in a whole number and None in a flag. `seed_base` stays
    text, since spreadsheets round it, and every row of a method has its `method_json`.
    """
    return read_history(paths)[0]


def as_results(table: pd.DataFrame) -> list[Result]:
    """The rows of `read_results`, with None for NaN."""
    columns = (table[name].astype(object).where(table[name].notna(), None).tolist() for name in COLUMNS)
    return [Result(**dict(zip(COLUMNS, cells, strict=True))) for cells in zip(*columns, strict=True)]
