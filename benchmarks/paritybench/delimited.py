"""What every reader of users' text tables shares: the encoding, and where the header may be."""

import codecs
import csv
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from .errors import UsageError

SEPARATORS = ",;\t|"
#: A title and notes may stand above the header, which is within this many lines.
HEADER_WITHIN = 100
LONGEST_LINE = 2**22


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("paritybench-cp1252", _as_windows)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """UTF-8 or UTF-16, with or without a BOM. Other bytes are read as Excel on Windows means them."""
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.read(4))
        with path.open(encoding=encoding, errors="paritybench-cp1252") as stream:
            yield stream
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def lines_of(stream: TextIO) -> Iterator[str]:
    for line in iter(lambda: stream.readline(LONGEST_LINE + 1), ""):
        if len(line) > LONGEST_LINE:
            raise UsageError(f"{stream.name} has a line of more than {LONGEST_LINE:,} characters")
        yield line


def top_lines(stream: TextIO) -> list[str]:
    return list(islice(lines_of(stream), HEADER_WITHIN))


def possible_headers(lines: Sequence[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each row under each separator: how many lines stand above it, the separator and the cells."""
    for separator in SEPARATORS:
        reader, above = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
        with suppress(csv.Error):  # under the wrong separator, a whole line is one overlong cell
            for cells in reader:
                yield above, separator, cells
                above = reader.line_num
