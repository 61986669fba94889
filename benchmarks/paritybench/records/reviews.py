"""Reviews: a TOML file for each method, which acknowledges failures and never changes a verdict."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import msgspec

from ..errors import UsageError
from ..files import write_text

FOLDER = "reviews"

ReviewVerdict = Literal["mismatch_explained", "mismatch_unexplained", "not_comparable"]
Resolution = Literal["open", "reported", "blocked", "accepted"]
Gate = Literal["binding", "reference", "execution"]


class Seen(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One failure as the reviewer saw it."""

    cell: str
    #: A hash of the cell's data and parameters.
    inputs: str
    gate: Gate
    #: Observation -> a few numbers that change when the row's values or the comparator's do.
    signatures: dict[str, list[float]] = {}
    message: str = ""


class Review(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    verdict: ReviewVerdict
    resolution: Resolution
    explanation: Annotated[str, msgspec.Meta(min_length=1)]
    labelled_by: str
    backends: list[str]
    gates: list[Gate]
    #: One of the method's variants. The review then holds on any cell where the row matches it.
    variant: str = ""
    seen: list[Seen] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format_version: Literal[1]
    review: list[Review] = []


def review_path(tracked: Path, method: str) -> Path:
    return tracked / FOLDER / f"{quote(method, safe='')}.toml"


def read_reviews(path: Path) -> list[Review]:
    if not path.exists():
        return []
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_File).review
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"cannot read the reviews in {path}: {error}") from error


def write_reviews(path: Path, reviews: Sequence[Review]) -> None:
    if reviews:
        write_text(path, msgspec.toml.encode(_File(1, list(reviews))).decode())
    else:
        path.unlink(missing_ok=True)
