"""Turn a file's bytes into text in the one form that a project stores."""

import re
import unicodedata
from contextlib import suppress
from itertools import islice

from engine.errors import Problem

_WESTERN = ["cp1252", "mac-roman", "cp850"]
# Central European, Cyrillic, Greek, Turkish, Hebrew, Arabic, Baltic, Japanese, Chinese and Korean.
_OTHERS = [
    *("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp866", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
]
_CAPITAL = "[À-ÖØ-ÞŠŽŸŒ]"
# What the wrong Western encoding makes of accents and quotation marks.
_ODD = re.compile(
    "|".join([
        f"(?<=[a-z]){_CAPITAL}|(?<![A-Z]){_CAPITAL}[A-Z][a-z]|[ÐÑÒÓÔÕŸŠŽ](?![A-Z])",  # cafÚ, ÒYes
        r"(?<=[A-Za-z])(?:[“”‹›«»®°´·](?=[a-z])|[‚„‘£©±•§¿¡])",  # M”we, f„hrt
        r"(?<=[a-z])[ìíîóòôñ](?=s\b|t\b|ll\b|the)|[^\W\x00-\x7f](?=\d)|[aeo]á|â\b",  # youíll, œ20, daá
        r"[À-ÖØ-öø-ÿ]{3}|[ƒ†‡ˆ‰˜™šž¤¥¦¨ª¬¯²³µ¶¸¹×÷þðıˇ-˝⁄∂-≥─-◊ﬁﬂ\uf8ff]",
    ])
)  # fmt: skip


def decode(data: bytes) -> str:
    """The text in NFC, with LF line ends and no byte order mark."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise Problem("This is not text in a known encoding. Save it as UTF-8 text and try again.") from error
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _encoding(data: bytes) -> str:
    is_wide = b"\0" in data  # as UTF-16 is
    if not is_wide and _is_utf_8(data):
        return "utf-8"
    import chardet  # it takes long to load

    if is_wide:
        return chardet.detect(data, compat_names=False)["encoding"] or "utf-8"
    # Plain lines tell nothing, and chardet weighs only the first pages of what it is given.
    lines = b"\n".join(_accented_lines(data))
    found = chardet.detect_all(
        lines, ignore_threshold=True, include_encodings=_WESTERN + _OTHERS, compat_names=False
    )
    ranked = [each["encoding"] or "utf-8" for each in found]
    accents = len(lines) - len(lines.decode("ascii", "ignore"))
    if accents > min(max(len(lines) / 25, 200), len(lines) / 5):
        return ranked[0]
    # A few accents are too little for chardet: it takes one English novel in five for DOS (`cafÚ`).
    odd = {each: _oddities(data, each) for each in ranked if each in (*_WESTERN, "cp1250")} or {ranked[0]: 0}
    best = min(odd, key=odd.__getitem__)
    # By far the commonest, so another must be clearly better.
    return "cp1252" if "cp1252" in odd and odd["cp1252"] <= 3 * odd[best] else best


def _is_utf_8(data: bytes) -> bool:
    """With a few stray bytes it is refused: it would pass for an older encoding, with all accents garbled."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return True
    text = data.decode(errors="replace")
    if 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        *above, line = re.split(r"\r\n?|\n", text[: text.index("\ufffd")])
        raise Problem(
            f"The text is UTF-8, but has a damaged character or one in another encoding in line "
            f"{len(above) + 1}, after “{' '.join(line[-30:].split())}”. Delete or retype it, and try again."
        )
    return False


def _accented_lines(data: bytes) -> list[bytes]:
    return list(islice((line for line in data.splitlines() if not line.isascii()), 500))


def _oddities(data: bytes, encoding: str) -> int:
    words = (word for line in _accented_lines(data) for word in line.split() if not word.isascii())
    return len(_ODD.findall(b" ".join(islice(words, 500)).decode(encoding, "replace")))


def is_garbled(text: str) -> bool:
    """Whether the text was read as Windows-1252, but is in another encoding."""
    try:
        data = text.encode("cp1252")
    except UnicodeEncodeError:
        return False
    # Most texts are spared the detection.
    if data.isascii() or not (re.search("[ÂÃ]|â€", text) or _oddities(data, "cp1252")):
        return False
    try:
        return decode(data) != text
    except Problem:
        return True
