"""Guess the order and the common title of a novel's volumes."""

import re
from collections.abc import Sequence

from engine.library.novel import Novel
from engine.readers.headings import number_of

_LAST_WORD = re.compile(
    r"[\W_]+(?:(?:vol|volume|part|book|band|bd|teil)[\W_]*)?([^\W_]+)(?: of \d+)?\W*$", re.I
)


def in_volume_order(novels: Sequence[Novel]) -> list[Novel]:
    def by_numbers(novel: Novel) -> list[str]:
        parts = re.findall(r"\d+|[^\W\d_]+", novel.file.lower())
        return [part if (number := number_of(part)) is None else f"{number:012}" for part in parts]

    return sorted(novels, key=by_numbers)


def shared_title(novels: Sequence[Novel]) -> str:
    title = novels[0].title
    # A number that all the volumes have belongs to the title.
    last = _LAST_WORD.search(title) if any(novel.title != title for novel in novels) else None
    return (last and number_of(last[1]) is not None and title[: last.start()]) or title
