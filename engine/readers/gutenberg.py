"""Project Gutenberg's header and licence, in their old and new forms."""

import re

from engine.readers.document import Metadata

# The longest header and the longest licence are well below this many characters.
_REACH = 40_000
_START = re.compile(
    r"\n[ \t]*(?:\*{3} ?START OF (?:THE|THIS) (?:\w+ )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?"
    r"|\*+ ?END\*? ?THE SMALL PRINT|\*SMALL PRINT! Ver"
    r"|To contact Project Gutenberg of Australia|Project Gutenberg Canada ebook #)[^\n]*",
    re.IGNORECASE,
)
_END = re.compile(
    r"\n[ \t*]*+(?:(?:The )?End of (?:the |this )?(?:\w+ )?|Ende diese[sr] "
    r"|This site is full of free ebooks - )Proje[ck]t Gutenberg",
    re.IGNORECASE,
)
# Files of about 2002 have their small print at the end, and may have only their name around the book.
_SMALL_PRINT = re.compile(r"\n[ \t]*\*+ ?START\W+THE SMALL PRINT", re.IGNORECASE)
_FILE_NAME = re.compile(r"This (?:file|etext|ebook) should be named[^\n]*(?:\n[^\n]+)*")
_CREDIT = re.compile(
    r"\s*[\[(]?(?:(?:This |The )?(?:e-?text|e-?book|file) (?:was )?)?"
    r"(?:produced|prepared|transcribed|scanned|created) (?:and \w+ )?(?:by|from)\b"
    r"[^\n]*(?:\n[^\n]+){0,5}\n\n",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"^\W*(?:(?:This is )?(?:The|A) |(?:Start|End) of (?:the |this )?)?"
    r"Project Gutenberg(?:['’]s| E-?(?:book|text),?(?: of)?) "
    r"(?P<title>[^\n*]+?)(?:,? by (?P<author>[^\n*]+))?\**$",
    re.IGNORECASE | re.MULTILINE,
)
_FIELD = re.compile(r"^[ \t]*(Title|Author|Language)[ \t]*: *(\S.*(?:\n {4,}[^\s:][^:\n]*$)?)", re.MULTILINE)
_NUMBER = re.compile(r"(?:\[E-?(?:book|text) #|GUTENBERG EBOOK )(\d+)(?:\]| \*{3})", re.IGNORECASE)
_PRINTED = re.compile(r"^(?:Original|Date of first) publication:[^\n]*?\b(1[4-9]\d\d)\b", re.MULTILINE)
_SISTER_PROJECT = re.compile(r"Project Gutenberg (?:of )?(Australia|Canada)")


def book_bounds(text: str, start: int, end: int) -> tuple[int, int]:
    """The part of `start:end` between the header and the licence."""
    header = _START.search(f"\n{text[:_REACH]}")
    footer = _END.search(text, max(start, end - _REACH), end)
    if footer:
        end = footer.start()
    if small_print := _closing_small_print(text, start, end):
        end = small_print.start()
    names = list(_FILE_NAME.finditer(text, start, end)) if "Gutenberg" in text[:500] else []
    if header and header.end() <= end:
        start = max(start, header.end() - 1)
        if second := _START.search(text, start, min(end, _REACH)):
            start = second.end()
    elif names and names[0].start() < _REACH and (len(names) > 1 or names[0].start() < (start + end) / 2):
        start = names[0].end()
    if names and names[-1].start() > start:
        end = max(text.rfind("\n", start, names[-1].start()), start)
    credit = _CREDIT.match(text, start, end)
    return credit.end() if credit else start, end


def _closing_small_print(text: str, start: int, end: int) -> re.Match[str] | None:
    """The beginning of small print after which no book follows."""
    at = text.rfind("SMALL PRINT", max(start, end - _REACH), end)
    if at < 0:
        return None
    openings = list(_SMALL_PRINT.finditer(text, max(start, end - _REACH), end))
    is_open = openings and at < openings[-1].end()
    return openings[-1] if openings and (is_open or not text[at:end].partition("\n")[2].strip()) else None


def header_metadata(text: str) -> Metadata:
    """The header's release dates are left out: they tell when the file was made."""
    marker = _START.search(text, 0, _REACH)
    header = text[: marker.end() + 400 if marker else 400]
    banner, number = _BANNER.search(header, 0, 2000), _NUMBER.search(header)
    metadata: Metadata = {}
    # The newest files have a number where the title stood.
    if banner and not (number and banner["title"].strip() == number[1]):
        metadata = {key: value for key, value in banner.groupdict().items() if value}
    metadata |= {key.lower(): value for key, value in reversed(_FIELD.findall(header))}
    if printed := _PRINTED.search(header):
        metadata["year"] = int(printed[1])
    if sister := _SISTER_PROJECT.search(header, 0, 400):
        metadata["source"] = f"Project Gutenberg {sister[1]}"
    elif marker or banner:
        metadata["source"] = f"Project Gutenberg #{number[1]}" if number else "Project Gutenberg"
        metadata["licence"] = "Project Gutenberg License"
    return metadata
