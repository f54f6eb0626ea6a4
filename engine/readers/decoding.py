"""Turn a file's bytes into text in the one form that a project stores."""

import re
import unicodedata

from engine.errors import Problem

# These would turn a Windows file's ½ into œ and Brontë into Brontė, or find other signs in plain ASCII.
_MISLEADING = ["iso8859-15", "cp1257", "iso8859-13", "iso8859-4", "utf-7", "hz"]


def decode(data: bytes) -> str:
    """The text in NFC, with LF line ends and no byte order mark."""
    import chardet  # it takes long to load

    _refuse_damaged_utf_8(data)
    found = chardet.detect(
        data,
        encoding_era=~chardet.EncodingEra.MAINFRAME,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=_MISLEADING,
    )
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise Problem("This is not text in a known encoding. Save it as UTF-8 text and try again.") from error
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _refuse_damaged_utf_8(data: bytes) -> None:
    """With a few stray bytes it would pass for an older encoding, and all its accents would be garbled."""
    text = data.decode(errors="surrogateescape")
    strays = len(data) - len(text.encode(errors="ignore"))
    if strays and b"\0" not in data and 2 * strays <= len(text) - len(text.encode("ascii", "ignore")):
        *above, line = re.split(r"\r\n?|\n", re.split("[\udc80-\udcff]", text, maxsplit=1)[0])
        raise Problem(
            f"The text is UTF-8, but has a damaged character or one in another encoding in line "
            f"{len(above) + 1}, after “{' '.join(line[-30:].split())}”. Delete or retype it, and try again."
        )
