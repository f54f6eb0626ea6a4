"""Read plain text, which keeps its line wrapping."""

from engine.readers.decoding import decode
from engine.readers.document import Document

# Apple's editors end lines with Unicode's separators, and a soft hyphen would split its word.
_REPLACED = {"\u2028": "\n", "\u2029": "\n\n", "\xad\n": "-\n", "\xad": ""}


def read_plain(data: bytes) -> Document:
    text = decode(data)
    for old, new in _REPLACED.items():
        if old[0] in text:  # Much quicker than a search for two characters.
            text = text.replace(old, new)
    return Document(text, (0, len(text)))
