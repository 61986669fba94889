"""What every reader of users' text tables shares: the encoding, and where the header may be."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_path

from .errors import UsageError

SEPARATORS = ",;\t|"
#: A title and notes may stand above the header, which is within this many lines.
HEADER_WITHIN = 100
LONGEST_LINE = 2**22


def _encoding(path: Path) -> str:
    match = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise UsageError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252")
    return match.encoding.replace("utf_8", "utf_8_sig")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding=_encoding(path)) as stream:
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
