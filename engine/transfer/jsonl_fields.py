"""The fields of a JSON line, checked for their types, and its offsets, checked against its text."""

import unicodedata
from typing import Any

from engine.errors import Problem

Span = tuple[int, int]
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def field(fields: dict[str, Any], name: str, kind: type, default: Any) -> Any:
    """pandas writes a year as `1815.0` if its column has gaps, and a title such as 1984 as a number."""
    value = fields.get(name)
    if value is None or value == "":
        return default
    if kind is int and type(value) in (float, str) and str(value).removesuffix(".0").isdecimal():
        return int(float(value))
    if kind is str and type(value) is int:
        return str(value)
    if type(value) is not kind:
        raise Problem(f"Its “{name}” is not {_KINDS[kind]}. Correct it.")
    return value


def objects(fields: dict[str, Any], name: str) -> list[dict[str, Any]]:
    items = field(fields, name, list, [])
    if not all(isinstance(item, dict) for item in items):
        raise Problem(f"Its “{name}” is not a list of objects. Correct it.")
    return items


def as_stored(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


class LineText:
    """A line's text in the form that a project stores, and the way from the line's offsets to those in it."""

    def __init__(self, given: str, length: int) -> None:
        """The text's `length` is known even if the dataset leaves it out."""
        self.given, self.stored, self._length = given, as_stored(given), length
        self._is_same, self._last = given == self.stored, (0, 0)

    def offset(self, at: int) -> int:
        if self._is_same:
            return at
        # No character combines with one before a space, so the last answer can be built on from there.
        start, before = self._last if self._last[0] <= at else (0, 0)
        space = max(self.given.rfind(" ", start, at), start)
        self._last = space, before + len(as_stored(self.given[start:space]))
        return self._last[1] + len(as_stored(self.given[space:at]))

    def span(self, name: str, edges: Any, may_be_empty: bool = False) -> Span:
        if not isinstance(edges, list) or len(edges) != 2 or None in edges:
            raise Problem(f"Its “{name}” lacks a start or an end. Give both.")
        start, end = (field({name: edge}, name, int, -1) for edge in edges)
        if not 0 <= start < end + may_be_empty or end > self._length:
            raise Problem(
                f"Its “{name}” has the range {start} to {end}, which is not in the text. Correct it."
            )
        return self.offset(start), self.offset(end)
