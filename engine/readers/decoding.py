"""Turn a file's bytes into text in the one form that a project stores."""

import re
import unicodedata
from contextlib import suppress
from itertools import islice

from engine.errors import Problem

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_OLDER = ["cp1252", "mac-roman", "cp850", "cp1250", "cp1251", "cp1253"]
_CAPITAL, _OTHER_SCRIPT = "[À-ÖØ-ÞŠŽŸŒ]", "[\u0370-\u04ff]"
# What a wrong encoding makes of accents and quotation marks.
_ODD = re.compile(
    "|".join([
        f"(?<=[a-z]){_CAPITAL}|(?<![A-Z]){_CAPITAL}[A-Z][a-z]|[ÐÑÒÓÔÕŸŠŽ](?![A-Z])",  # cafÚ, ÒYes
        r"(?<=[A-Za-z])(?:[“”‹›«»®°´·](?=[a-z])|[‚„‘£©±•§¿¡])",  # M”we, f„hrt
        r"(?<=[a-z])[ìíîóòôñ](?=s\b|t\b|ll\b|the)|[^\W\x00-\x7f](?=\d)|[aeo]á",  # youíll, œ20, daá
        rf"[A-Za-z]{_OTHER_SCRIPT}|{_OTHER_SCRIPT}[A-Za-z]|\b{_OTHER_SCRIPT}\b|[À-ÖØ-öø-ÿ]{{3}}",  # famж
        r"[ƒ†‡ˆ‰˜™šž¤¥¦¨ª¬¯²³µ¶¸¹×÷þðıˇ-˝⁄∂-≥─-◊ﬁﬂ\uf8ff]",
    ])
)  # fmt: skip


def decode(data: bytes) -> str:
    """The text in NFC, with LF line ends and no byte order mark."""
    text = _decoded(data).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _decoded(data: bytes) -> str:
    # chardet would agree, but only after loading its models. Zeros are a sign of UTF-16.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()
    import chardet

    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _OLDER,
        compat_names=False,
    )
    encodings = [each["encoding"] or "utf-8" for each in found]
    try:
        return data.decode(encodings[0] if encodings[0] in _UNICODE else _least_odd(data, encodings))
    except UnicodeDecodeError as error:
        _check_one_encoding(data)
        raise Problem("This is not text in a known encoding. Save it as UTF-8 text and try again.") from error


def is_garbled(text: str) -> bool:
    """Whether the text was read as Windows-1252, but is in another encoding."""
    try:
        data = text.encode("cp1252")
    except UnicodeEncodeError:
        return False
    # Most texts are spared the detection.
    if data.isascii() or not re.search(f"[ÂÃ]|â€|{_ODD.pattern}", _accented_words(data).decode("cp1252")):
        return False
    try:
        return decode(data) != text
    except Problem:
        return True


def _accented_words(data: bytes) -> bytes:
    lines = islice((line for line in data.splitlines() if not line.isascii()), 500)
    return b" ".join(islice((word for line in lines for word in line.split() if not word.isascii()), 500))


def _least_odd(data: bytes, encodings: list[str]) -> str:
    """chardet weighs only a file's first pages, and so takes one English novel in five for DOS (`cafÚ`)."""
    _check_one_encoding(data)
    sample = _accented_words(data)
    odd = {each: len(_ODD.findall(sample.decode(each, "replace"))) for each in encodings}
    best = min(odd, key=odd.__getitem__)
    # By far the commonest, so another must be clearly better.
    return "cp1252" if "cp1252" in odd and odd["cp1252"] <= 3 * odd[best] else best


def _check_one_encoding(data: bytes) -> None:
    """UTF-8 with a few stray bytes passes for an older encoding, in which all its accents are garbled."""
    text = data.decode(errors="replace")
    stray = text.count("\ufffd")
    if 0 < 2 * stray <= len(text) - len(text.encode("ascii", "ignore")):
        before = text[: text.index("\ufffd")]
        *above, line = re.split(r"\r\n?|\n", before)
        raise Problem(
            f"The text is UTF-8, but has a damaged character or one in another encoding in line "
            f"{len(above) + 1}, after “{' '.join(line[-30:].split())}”. Delete or retype it, and try again."
        )
