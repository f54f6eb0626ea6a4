"""Find the novel that a row of a table is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from engine.readers.files import SUFFIXES
from engine.text.author_spellings import could_be_same
from engine.text.table_words import plain, words

_EXTENSION = re.compile(f"({'|'.join(map(re.escape, (*SUFFIXES, '.md')))})$")


@dataclass(frozen=True)
class Known:
    """A novel of the project. `files` are the names of its volumes' files."""

    id: int
    files: tuple[str, ...]
    title: str
    author: str
    year: int | None


class Catalogue:
    """Looks novels up by ever looser keys, and stops at the first key that finds any."""

    def __init__(self, novels: Sequence[Known]) -> None:
        self._files: defaultdict[tuple[int, str], list[Known]] = defaultdict(list)
        self._titles: defaultdict[str, list[Known]] = defaultdict(list)
        self._short_titles: defaultdict[str, list[Known]] = defaultdict(list)
        for novel in novels:
            for key in {key for file in novel.files for key in enumerate(_file_keys(file)) if key[1]}:
                self._files[key].append(novel)
            if novel.title:
                self._titles[_title_key(novel.title)].append(novel)
            for short in _shortened(novel.title):
                self._short_titles[short].append(novel)

    def by_file(self, name: str) -> list[Known]:
        return next(filter(None, map(self._files.get, enumerate(_file_keys(name)))), [])

    def by_title(self, title: str) -> list[Known]:
        # Only one side may be shortened: `Tales: Winter` is not `Tales: Summer`.
        key = _title_key(title)
        found = [
            self._titles.get(key),
            self._short_titles.get(key),
            *map(self._titles.get, _shortened(title)),
        ]
        return next(filter(None, found), [])


def narrow(novels: list[Known], title: str, author: str, year: int | None) -> list[Known]:
    """Break a tie by what else the row says. If its cells point to different novels, the tie stands."""
    if len(novels) < 2:
        return novels
    votes = [
        Catalogue(novels).by_title(title),
        [novel for novel in novels if could_be_same(author, novel.author)],
        [novel for novel in novels if year is not None and novel.year == year],
    ]
    return [novel for novel in novels if all(novel in vote for vote in votes if vote)] or novels


def _file_keys(file: str) -> list[str]:
    path = unicodedata.normalize("NFC", file).replace("\\", "/")
    parts = path.casefold().split("/")
    stem = _EXTENSION.sub("", parts[-1])
    # Spreadsheets turn `0042` into 42.
    return ["/".join(parts[-2:]) if parts[1:] else "", parts[-1], stem, plain(stem).lstrip("0")]


def _title_key(title: str) -> str:
    """A catalogue's `Mühle, Die` is turned round."""
    rest, comma, last = title.rpartition(",")
    if comma and plain(last) in words("cells", "articles"):
        title = f"{last} {rest}"
    return plain(title.replace("'", "").replace("’", "").replace("&", " and ")) or title


def _shortened(title: str) -> list[str]:
    """The title without its subtitle, its article, or both."""
    alternative = "|".join(words("cells", "before_subtitle"))
    main = re.split(rf":|\s[-–—(]|[;,.]\s*(?:{alternative})\b", title, maxsplit=1, flags=re.IGNORECASE)[0]
    whole = _title_key(title)
    forms = [whole, _title_key(main)]
    forms += [
        form.partition(" ")[2] for form in forms if form.partition(" ")[0] in words("cells", "articles")
    ]
    return [form for form in dict.fromkeys(forms) if form and form != whole]
