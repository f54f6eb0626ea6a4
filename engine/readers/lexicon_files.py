"""Read emotion lexicons: NRC's layouts, SentiWS, VADER, ratings of valence, and tables of the user's own."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.errors import Problem
from engine.readers.label_columns import is_missing
from engine.readers.rows import HEADER_WITHIN, Row, check_cells, read_sheets
from engine.text.table_words import meanings, plain, words

NRC_DIMENSIONS = (
    "anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust", "positive", "negative",
)  # fmt: skip
MAX_DIMENSIONS = 100

_VADER = ["word", "polarity", "deviation", "ratings"]
# Warriner and colleagues also give the means of men, women, the young and so on.
_OF_SOME_RATERS = re.compile("[vad] mean [a-z]")
_SENTIWS_LEMMA = re.compile(r".+\|[A-Z]+")
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?", re.IGNORECASE)
_NO_WORD = re.compile(r"[\d\s._/]")
_LAYOUT = "Head one column “word”, and give each emotion a column of numbers or name them under “emotions”."

# A word, a dimension, and the word's weight in it.
_Weight = tuple[str, str, float]


@dataclass(frozen=True)
class Lexicon:
    """Each word, as written in the file, has a weight for each dimension."""

    dimensions: tuple[str, ...]
    entries: dict[str, tuple[float, ...]]


def read_lexicon(paths: Sequence[Path], language: str = "") -> Lexicon:
    """One lexicon from all the files. A word that is listed again keeps its strongest weights.

    Of a file with translations, the words in the language with that code are read.
    """
    if not paths:
        raise Problem("No lexicon file was given. Choose at least one.")
    weights: dict[str, dict[str, float]] = {}
    for path in paths:
        felt = set()
        for word, dimension, weight in _weights(path, language):
            if dimension not in weights and len(weights) == MAX_DIMENSIONS:
                raise Problem(f"{path.name} names more than {MAX_DIMENSIONS} emotions, the limit. {_LAYOUT}")
            known = weights.setdefault(dimension, {})
            if weight and word:
                felt.add(word)
                known[word] = max(weight, known[word], key=_strength) if word in known else weight
        _check_words(path, felt)
    dimensions = (
        *(name for name in NRC_DIMENSIONS if name in weights),
        *(name for name in weights if name not in NRC_DIMENSIONS),
    )
    listed = sorted(set().union(*weights.values()))
    columns = [[weights[name].get(word, 0.0) for word in listed] for name in dimensions]
    return Lexicon(dimensions, dict(zip(listed, zip(*columns, strict=True), strict=True)))


def _check_words(path: Path, entries: set[str]) -> None:
    """Any table with a column of numbers would otherwise pass for a lexicon."""
    if not entries:
        raise Problem(f"{path.name} gives no word an emotion. {_LAYOUT}")
    others = list(filter(_NO_WORD.search, entries))
    if 2 * len(others) > len(entries):
        raise Problem(
            f"{path.name} is no lexicon: most of its entries, such as “{min(others)[:40]}”, are not single "
            f"words. {_LAYOUT}"
        )


def _strength(weight: float) -> tuple[float, float]:
    return abs(weight), weight


def _weights(path: Path, language: str) -> Iterator[_Weight]:
    sheets = map(_header_and_body, read_sheets(path))
    header, rows = next(((header, rows) for header, rows in sheets if rows), ([], []))
    if not rows:
        raise Problem(f"{path.name} is not laid out as a lexicon. {_LAYOUT}")
    about_novels = {meanings("columns").get(plain(name)) for name in header} & {"file", "title", "author"}
    if about_novels and not any(map(_is_word_header, header)):
        raise Problem(f"{path.name} is a table of novels, not a lexicon. Import it as details or as labels.")
    width = len(header) or max(len(row.cells) for row in rows)
    check_cells(path, width * len(rows))
    for number, cells in rows:
        if any(cells[width:]):
            raise Problem(
                f"{path.name} has more cells in row {number} than in its header. "
                "Put quotation marks round cells that hold the separator."
            )
        cells += [""] * (width - len(cells))
    if 2 * sum(bool(_SENTIWS_LEMMA.fullmatch(row.cells[0])) for row in rows[:9]) > len(rows[:9]):
        return _sentiws(path, rows)
    if len(rows) > 1 and any(plain(cell) in words("cells", "total") for cell in rows[-1].cells[:2]):
        rows = rows[:-1]
    if not header and width == len(_VADER) and rows[0].cells[-1].startswith("["):
        header = _VADER
    return _columns(path, header or [""] * width, rows, language)


def _header_and_body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Title rows and comments are dropped. NRC's long layout and SentiWS have no header."""
    if all(len(row.cells) == 1 for row in rows):
        rows = [Row(number, cells[0].split()) for number, cells in rows]
    top = [list(filter(None, row.cells)) for row in rows[:HEADER_WITHIN]]
    for place, cells in enumerate(top):
        if len(cells) > 1 and any(map(_is_word_header, cells)) and not any(map(_NUMBER.fullmatch, cells)):
            if not (cells[0].startswith("#") and " " in cells[0]):
                return rows[place].cells, rows[place + 1 :]
        elif _is_entry(cells) and (place + 1 == len(top) or _is_entry(top[place + 1])):
            break
    for place, cells in enumerate(top):
        # A novel or a report has the odd line with a number too.
        if _is_entry(cells) and 2 * sum(map(_is_entry, top[place:])) >= sum(
            len(row) > 1 for row in top[place:]
        ):
            above = top[place - 1] if place else []
            if above[:1] == cells[:1]:
                # In the long layout this is the first entry, with a faulty number.
                return [], rows[place - 1 :]
            headed = len(above) >= len(cells) and not above[0].startswith("#")
            return rows[place - 1].cells if headed else [], rows[place:]
    return [], []


def _is_word_header(cell: str) -> bool:
    """`Word`, or NRC's `German Word`."""
    name = plain(cell).split()
    return 0 < len(name) <= 3 and name[-1] in words("columns", "word")


def _is_entry(cells: list[str]) -> bool:
    """A word with a number, with nothing but NRC's emotions, or with SentiWS's part of speech."""
    rest = cells[1:]
    if rest and _SENTIWS_LEMMA.fullmatch(cells[0]):
        return True
    return bool(rest) and (any(map(_NUMBER.fullmatch, rest)) or (len(rest) == 1 and _are_nrc(rest[0])))


def _are_nrc(cell: str) -> bool:
    return bool(cell) and set(_emotions(cell)) <= set(NRC_DIMENSIONS)


def _sentiws(path: Path, rows: list[Row]) -> Iterator[_Weight]:
    for row in rows:
        weight = _weight(path, row, 1)
        for word in [row.cells[0].partition("|")[0], *",".join(row.cells[2:]).split(",")]:
            yield word.strip(), "polarity", weight


def _columns(path: Path, header: list[str], rows: list[Row], language: str) -> Iterator[_Weight]:
    word, emotions, numeric = _roles(path, header, rows, language)
    if len(numeric) > 1 and not all(header[place] for place in numeric):
        raise Problem(f"{path.name} has columns of numbers without names. {_LAYOUT}")
    dimensions = {place: _dimension(header[place]) for place in numeric}
    by_file = _dimension_in(path.stem) if list(dimensions.values()) == ["polarity"] else None
    dimensions = {place: by_file or name for place, name in dimensions.items()}
    neutral = {
        place: _middle_of_scale([_weight(path, row, place) for row in rows])
        for place, name in dimensions.items()
        if name == "valence" and emotions is None
    }
    for row in rows:
        written = "" if row.cells[word] == "NO TRANSLATION" else row.cells[word]
        if emotions is None:
            for place, name in dimensions.items():
                weight = _weight(path, row, place)
                if place in neutral:
                    yield (
                        written,
                        "polarity",
                        0.0 if is_missing(row.cells[place]) else weight - neutral[place],
                    )
                else:
                    yield written, name, abs(weight) if by_file == "negative" else weight
        else:
            weight = _weight(path, row, numeric[0]) if numeric else 1.0
            for emotion in _emotions(row.cells[emotions]):
                # `grim, negative, -0.8` says the same thing twice, not the opposite.
                yield written, emotion, abs(weight) if emotion == "negative" else weight


def _dimension_in(file_name: str) -> str | None:
    """NRC also comes as a file for each emotion, which only its name tells."""
    named = set(map(_dimension, plain(file_name).split())) & {
        *NRC_DIMENSIONS,
        "valence",
        "arousal",
        "dominance",
    }
    return named.pop() if len(named) == 1 else None


def _middle_of_scale(ratings: list[float]) -> float:
    """Valence is rated around 0, from 0 to 1, from 1 to 5, 7 or 9, or from 0 to 100."""
    middles = {1: 0.5, 5: 3, 7: 4, 9: 5, 10: 5, 100: 50}
    return 0 if min(ratings) < 0 else next((at for top, at in middles.items() if max(ratings) <= top), 0)


def _is_bookkeeping(name: str) -> bool:
    key = plain(name)
    is_statistic = not words("columns", "statistic").isdisjoint(key.split())
    return key in words("columns", "bookkeeping") or is_statistic or bool(_OF_SOME_RATERS.fullmatch(key))


def _language_of(name: str) -> str | None:
    """Of a header such as `German Word`, `German-de` or `Basque (eu)`."""
    coded = re.fullmatch(r"\D+[-(]([a-z]{2})\)?", name)
    named = (meanings("languages").get(word) for word in plain(name).split())
    return next(filter(None, named), coded and coded[1])


def _translation(path: Path, languages: dict[int, str | None], wanted: str) -> int:
    places = [place for place, code in languages.items() if code == wanted] or list(languages)
    if len(places) > 1:
        raise Problem(
            f"{path.name} holds several languages, and no column is headed by this one. "
            "Choose NRC's file for one language, or delete the columns of the others."
        )
    return places[0]


def _roles(
    path: Path, header: list[str], rows: list[Row], language: str
) -> tuple[int, int | None, list[int]]:
    """The places of the word, of the emotions' names if there are any, and of the numbers."""
    sample = rows[:: len(rows) // 500 + 1]
    filled = {
        place: [row.cells[place] for row in sample if not is_missing(row.cells[place])]
        for place, name in enumerate(header)
        if not _is_bookkeeping(name) and (name or not any(header))
    }
    numeric = [
        place
        for place, cells in filled.items()
        if not _is_word_header(header[place])
        and (
            plain(header[place]) in NRC_DIMENSIONS
            or 2 * sum(_number(cell) is not None for cell in cells) > len(cells)
            or (not cells and any(header) and any(row.cells[place] for row in rows))
        )
    ]
    texts = [place for place, cells in filled.items() if cells and place not in numeric]
    if not texts:
        raise Problem(f"{path.name} has no column of words. {_LAYOUT}")
    word = next((place for place in texts if _is_word_header(header[place])), texts[0])
    texts.remove(word)
    is_english = _language_of(header[word]) == "en"
    translations = [
        place
        for place in texts
        if _language_of(header[place])
        or (is_english and (_is_word_header(header[place]) or len(numeric) >= len(NRC_DIMENSIONS)))
    ]
    texts = [place for place in texts if place not in translations]
    # NRC's English column is often headed only `Word`.
    if translations and language != (_language_of(header[word]) or "en"):
        word = _translation(path, {place: _language_of(header[place]) for place in translations}, language)
    named = [
        place
        for place in texts
        if plain(header[place]) in words("columns", "emotions") or all(map(_are_nrc, filled[place]))
    ]
    if len(texts) == 1 and not (numeric and any(header)):
        named = texts
    if named and len(numeric) < 2:
        return word, named[0], numeric
    return word, None, numeric


@lru_cache(1000)
def _dimension(name: str) -> str:
    """`Positiv` is NRC's `positive`; a column without a name can only be a polarity."""
    written = " ".join(unicodedata.normalize("NFKC", name).lower().split()).rstrip(".")
    return meanings("dimensions").get(plain(name)) or written or "polarity"


@lru_cache(10_000)
def _emotions(cell: str) -> tuple[str, ...]:
    names = [] if is_missing(cell) else re.findall(r"[^\s,;|/+]+", cell)
    return tuple(_dimension(name) for name in names if plain(name) not in words("cells", "no_emotion"))


@lru_cache(10_000)
def _number(cell: str) -> float | None:
    cell = cell.replace("−", "-")
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    if is_missing(cell):
        return 0.0
    mark = meanings("marks").get(plain(cell))
    return None if mark is None else float(mark == "set")


def _weight(path: Path, row: Row, place: int) -> float:
    weight = _number(row.cells[place])
    if weight is None:
        raise Problem(
            f"{path.name} has “{row.cells[place][:40]}” in row {row.number}, where a number belongs. "
            "Correct or remove that row."
        )
    return weight
