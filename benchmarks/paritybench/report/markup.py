"""Users' text in markdown."""

import re

_SPECIAL = re.compile(r"[&<>|$`*\[\]\\{}#]|~(?=.*~)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
#: The dialects disagree on a backslash before these.
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {mark: f"&#{ord(mark)};" for mark in "|$~:"}


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: _REFERENCES.get(found[0], f"\\{found[0]}"), printable(text))
