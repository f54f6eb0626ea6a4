"""Users' text inside XML."""

import html
import re

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def printable(text: str) -> str:
    """With a space for each character that XML and spreadsheets forbid. Offsets stay the same."""
    return _UNPRINTABLE.sub(" ", text)


def escaped(value: object) -> str:
    """For an element's content or a quoted attribute."""
    return html.escape(printable(str(value))).replace("&#x27;", "'")
