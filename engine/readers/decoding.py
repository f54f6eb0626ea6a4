"""Turn a file's bytes into text in the one form that a project stores."""

import math
import unicodedata

from charset_normalizer import from_bytes

from engine.errors import Problem

# The library's own measure and default. Cyrillic or Greek read as Windows-1252 lies far above it.
_MOST_CHAOS = 0.2


def decode(data: bytes, older: str = "cp1252") -> str:
    """The text in NFC, with LF line ends and no byte order mark. It is in Unicode, or else in `older`."""
    encodings = ["utf_8", "utf_16", older]
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # Valid UTF-8 is hardly ever so by chance, however odd a short text looks to the ranking.
    match = next((match for match in matches if "utf_8" in match.could_be_from_charset), matches.best())
    if match is None or (match.could_be_from_charset == ["cp1252"] and match.chaos > _MOST_CHAOS):
        raise Problem("This is not text in a known encoding. Save it as UTF-8 text and try again.")
    text = str(match).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)
