"""Users' text in markdown."""

import re

_SPECIAL = re.compile(r"[&<>|$`*\[\]\\{}#]|~(?=.*~)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def escape(text: str) -> str:
    """Character references stay text in every dialect, whereas each has its own backslash rules."""
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", printable(text))
