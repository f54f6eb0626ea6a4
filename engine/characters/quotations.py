"""Find direct speech, so that a narrator's `I` can be told from a speaker's."""

import re
from functools import lru_cache

from engine.library.novel import Volume
from engine.text.paragraphs import flow

# For each style: a mark that opens a quotation, and one that closes it. Single marks double as
# apostrophes, so they count only at the edge of a word.
_STYLES = [
    ("“", "”"),
    ("„", '[“”"]'),
    ("»", "«"),
    ("«", "»"),
    ('"', '"'),
    ("`", "´"),
    (r"‘(?<!\w.)", r"’(?<![^\W_].)(?!\w)|’(?=[—–-]|\s*$)"),
    (r"'(?<![\w.,!?].)(?=\S)(?!(?:[Tt]is|[Tt]was|em)\b)", r"'(?<![^\W_].)(?<!\s.)(?!\w)|'(?=[—–-]|\s*$)"),
]
# After a mark: a letter, or at the start of a paragraph a space and a letter.
_OPENS = r"(?:(?<=\n.) )?[^\W\d]"


@lru_cache(1)
def quoted_ranges(text: str, volumes: tuple[Volume, ...]) -> list[tuple[int, int]]:
    """Volumes may come from different editions, each with its own marks."""
    return [
        (volume.offset + start, volume.offset + end)
        for volume in volumes
        for start, end in quotations(flow(text[volume.offset : volume.offset + volume.length]))
    ]


def quotations(flowed: str) -> list[tuple[int, int]]:
    """The quoted ranges, in the style that quotes most of the text. A paragraph's end closes a quotation."""
    # The marks of »…« and «…» are the same: the style is the one whose opening mark precedes a letter.
    opening, closing = max(_STYLES, key=lambda style: len(re.findall(style[0] + _OPENS, flowed)))
    pattern = re.compile(rf"{opening}.*?(?:{closing}|$)", re.MULTILINE)
    return [match.span() for match in pattern.finditer(flowed)]
