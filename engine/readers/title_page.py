"""What a text's first lines and its file name say about title, author and year.

Each alone is easily misread, so they are checked against each other. No author is better than a wrong one.
"""

import re
import unicodedata
from itertools import islice, pairwise

from engine.readers.document import Metadata
from engine.readers.headings import heading
from engine.readers.layout import ORNAMENTS, any_of, cue, is_heading, lines, plain_words, small_words, words

_MOST_LINES = 14
_YEAR = r"(?:1[5-9]|20)\d\d"
_TITLE_PAGES = 5000
# The Internet Archive's: the title's first letters, the volume, the author's first letters, the library's.
_ARCHIVE_NAME = re.compile(
    r"(?P<title>[a-z]{4,16})\d\d(?:\d\d)?(?P<author>[a-z]{3,4})[a-z]{0,4}(_\d+)?(_djvu|_text|_bw)?"
)
_CATALOGUED_AUTHOR = re.compile(r"[^\W\d][^\d,]{1,30}, ?[^\W\d][^\d,]{0,30}")
_IMPRINT_YEAR = re.compile(rf"^(?:.{{0,60}}[,.] +)?({_YEAR}|M[DCLXVI. ]{{4,20}})[ .,]*$", re.MULTILINE)
_ROMAN = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def title_page_metadata(text: str, start: int, file_stem: str) -> Metadata:
    opening = text[start : start + _TITLE_PAGES]
    if catalogued := _catalogued(file_stem, opening):
        return catalogued
    if scan := _ARCHIVE_NAME.fullmatch(file_stem):
        return _scanned(opening, scan)
    page = _page(text, start)
    parts, year = _file_name_parts(file_stem)
    keys = [key for part in parts for key in _keys(part)]
    byline = _byline(page)
    is_confirmed = byline and set(keys) & set(_keys(byline[0])[-1:])
    by_file_name = None if is_confirmed else _surname_first(page, keys, text)
    author, author_lines = by_file_name or byline or ("", range(0))
    if keys and any(_same_name(keys[0], key) for key in _keys(author)) and len(parts) > 1:
        parts = _without_author(parts, author)
    elif year and len(parts) == 2 and _is_surname(parts, text):
        # A byline that disagrees with the file name is a pen name, and would split the author's novels.
        author, parts = parts[0], parts[1:]
    others = [line for number, line in enumerate(page) if number not in author_lines]
    title = _matching_title(others, parts) or (_title_at(others, 0) if author_lines and others else "")
    printed = re.search(rf"\(({_YEAR})\)$", "\n".join(page), re.MULTILINE)
    return {
        "title": title or capitalised(" ".join(parts)) or file_stem.strip() or "Untitled",
        "author": capitalised(author),
        "year": year
        or first_published("\n".join(page))
        or (int(printed[1]) if printed else _imprint_year(opening)),
    }


def _catalogued(stem: str, opening: str) -> Metadata | None:
    """A file name with a year and `Surname, Name` as fields, as in `EN_1877_Vey,Orla_TheMill_Novel`."""
    fields = [field.strip() for field in re.split(rf"_| - |[(\[](?={_YEAR})|(?<=\d)[)\]]", stem)]
    year = next((field for field in fields if re.fullmatch(_YEAR, field)), None)
    author = next(filter(_CATALOGUED_AUTHOR.fullmatch, fields), None)
    others = [field for field in fields if field not in ("", year, author)]
    others = (
        others[1:]
        if others and re.fullmatch(r"[A-Z]{2,3}\d*|\d+", fields[0]) and fields[0] != year
        else others
    )
    if len(others) > 1 and re.fullmatch("novel|roman", others[-1], re.IGNORECASE):
        others.pop()
    # In `Vey_Salt, Smoke_1877` the comma is the title's.
    if not (year and author and others and fields.index(author) < fields.index(others[0])):
        return None
    title = " ".join(map(_spaced, others))
    # Only the book itself shows where the small words of `TheMillontheFloss` part.
    printed = re.search(
        rf"^ *({' *'.join(map(re.escape, title.replace(' ', '')))})\W*$", opening, re.I | re.M
    )
    return {
        "title": capitalised(printed[1]) if printed else title,
        "author": _spaced(author),
        "year": int(year),
    }


def _spaced(field: str) -> str:
    return re.sub(r"(?<=[a-zäöüßé,])(?<!\bMc)(?<!\bMac)(?=[A-ZÄÖÜÉ])", " ", field)


def _scanned(opening: str, name: re.Match[str]) -> Metadata:
    """Of the lines on a scan's first pages, the title is the one that its file name was made from."""
    page = [" ".join(match[0].split()) for match in lines(opening, 0, len(opening))]
    titles = (_title_at(page, number) for number, line in enumerate(page) if len(line) < 80)
    title = next(
        (title for title in titles if not re.search(r"\d", title) and _abbreviates(name[0], title)), ""
    )
    byline = _byline(page)
    is_confirmed = byline and any(key.startswith(name["author"]) for key in _keys(byline[0]))
    return {
        "title": title or name[0],
        "author": capitalised(byline[0]) if byline and is_confirmed else "",
        "year": _imprint_year(opening),
    }


def _abbreviates(file_stem: str, title: str) -> bool:
    keys = _keys(title)
    letters = re.split(r"\d", file_stem)[0]
    spellings = {"".join(keys), "".join(keys[1:] if keys and keys[0] in small_words() else keys)}
    spellings.add("".join(key for key in keys if key not in small_words()))
    return any(len(each) > 3 and (each in letters or each.startswith(letters)) for each in spellings)


def _imprint_year(opening: str) -> int | str:
    """The year that stands by itself below a publisher's name."""
    imprint = re.search(any_of("front.imprint"), opening, re.IGNORECASE | re.MULTILINE)
    found = imprint and _IMPRINT_YEAR.search(opening[imprint.start() :][:400])
    if not found:
        return ""
    values = [_ROMAN[letter] for letter in found[1] if letter in _ROMAN]
    roman = sum(-value if value < following else value for value, following in pairwise([*values, 0]))
    year = roman or int(found[1])
    return year if 1500 <= year < 2100 else ""


def first_published(text: str) -> int | str:
    match = re.search(rf"{any_of('front.first_published')}:?\s+(?P<year>{_YEAR})\b", text, re.IGNORECASE)
    return int(match["year"]) if match else ""


def _page(text: str, start: int) -> list[str]:
    """The lines before the first heading or sentence."""
    page = []
    for match in islice(lines(text, start, start + 4000), _MOST_LINES):
        line = " ".join(match[0].strip(ORNAMENTS).split())
        if (
            len(line) > 100
            or (len(line) > 50 and plain_words(line) > 4)
            or heading(line)
            or is_heading(line, "back.contents")
        ):
            break
        if line:
            page.append(line)
    return page


def _file_name_parts(stem: str) -> tuple[list[str], int | str]:
    """The words of a file name, less a catalogue number before them and a year after them."""
    numbered = re.match(r"(?:\d+|[A-Z]{2,}\d{3,})[_-](?=[^\W\d])", stem)
    stem = stem[numbered.end() :] if numbered else stem
    separator = r"[_\s]+" if re.search(r"[_\s]", stem) else r"-|(?<=[a-z])(?=[A-Z])"
    parts = [part for part in re.split(separator, stem) if part]
    parts = [part.lower() if n and part.lower() in small_words() else part for n, part in enumerate(parts)]
    year = re.fullmatch(rf"\(?({_YEAR})\)?", parts[-1]) if len(parts) > 1 else None
    if year and parts[-2].lower() not in small_words():
        return parts[:-1], int(year[1])
    return parts, ""


def _keys(text: str) -> list[str]:
    """Words as a file name would spell them."""
    plain = unicodedata.normalize("NFD", re.sub("['’]", "", text).casefold().translate(_SPELT_OUT))
    return words(re.sub("[\u0300-\u036f]", "", plain))


def _same_name(in_file_name: str, on_page: str) -> bool:
    """Allows for an initial before the surname (`Cbronte`), a lost umlaut or a lost last letter."""
    spellings = {on_page, on_page[:-1], re.sub("(?<=[aou])e", "", on_page)}
    return len(in_file_name) > 2 and (in_file_name in spellings or in_file_name[1:] == on_page)


def _name(line: str) -> str:
    """The line as a person's name, or nothing if it is none."""
    name = re.sub(r"[\s,(]*\d{4} ?[-–] ?\d{4}\)?", "", line).strip(" ,")
    name = re.sub(r"(?<=\w\w)\.$", "", name)
    parts = words(name)
    if not 1 <= len(parts) <= 6 or plain_words(name) or re.search(r"[\d!?\"“»:;]", name):
        return ""
    is_nobody = any(cue("front.nobody").fullmatch(part) for part in parts)
    return "" if is_nobody or name.split()[0].lower() in small_words() else name


def _surname_first(page: list[str], keys: list[str], text: str) -> tuple[str, range] | None:
    """A line that is only a name, in a file called by that surname and by a word of another line."""
    for number, line in enumerate(page[:4]):
        name = _name(line)
        own = _keys(name)
        if len(own) > 1 and keys and _same_name(keys[0], own[0 if "," in name else -1]):
            elsewhere = {key for other in page if other is not line for key in _keys(other)}
            is_character = text.count(f" {words(name)[-1].capitalize()}") > 20
            if elsewhere & (set(keys[1:]) - set(own)) and not is_character:
                return name, range(number, number + 1)
    return None


def _byline(page: list[str]) -> tuple[str, range] | None:
    for number, line in enumerate(page[1:], 1):
        match = re.fullmatch(rf"{any_of('front.by')}(?::? (?P<name>.+))?", line, re.IGNORECASE)
        if match:
            below = page[number + 1] if number + 1 < len(page) else ""
            name = _name(match["name"] or below)
            return (name, range(number, number + (1 if match["name"] else 2))) if name else None
    return None


def _without_author(parts: list[str], author: str) -> list[str]:
    """`Hahn_Ida_Graefin_von_Graefin_Faustine` uses each word of the name once."""
    unused = [*_keys(author), "von"]
    for number, part in enumerate(parts):
        used = next(
            (
                key
                for key in unused
                if _keys(part) == [key] or (not number and _same_name("".join(_keys(part)), key))
            ),
            None,
        )
        if used is None:
            return parts[number:]
        unused.remove(used)
    return parts


def _is_surname(parts: list[str], text: str) -> bool:
    """Tells `Author_Title_1877` from `Bleak_House_1853`, whose two words the novel uses together."""
    together = " ".join(parts).lower() in " ".join(text[:100_000].lower().split())
    return parts[0].isalpha() and parts[0].lower() not in small_words() and not together


def _matching_title(page: list[str], parts: list[str]) -> str:
    wanted = {key for part in parts for key in _keys(part)} - small_words()
    for number in range(min(len(page), 4)):
        title = _title_at(page, number)
        if wanted and len(wanted & set(_keys(title))) > len(wanted) * 0.7:
            return title
    return ""


def _title_at(page: list[str], number: int) -> str:
    """The line, with the next if a small word ties the two together."""
    title = page[number]
    for line in page[number + 1 : number + 3]:
        opening = line.split()[0]
        carries_on = opening in small_words() and not cue("front.by").fullmatch(opening)
        if not (title.split()[-1].lower() in small_words() or carries_on):
            break
        title = f"{title} {line}"
    title = title.strip(' .,;:"“”')
    return capitalised(title) if title.isupper() else title


def capitalised(text: str) -> str:
    """Title case for what is all in one case; anything else is left as its writer had it."""
    if not (text.isupper() or text.islower()):
        return text

    def recase(word: re.Match[str]) -> str:
        if (
            re.fullmatch("[IVX]+", word[0])
            or text[word.end() : word.end() + 1] == "." == text[word.start() + 1 :][:1]
        ):
            return word[0].upper()
        return word[0].lower() if word.start() and word[0].lower() in small_words() else word[0].capitalize()

    return re.sub(r"[^\W\d_]+(?:['’][sS]\b)?", recase, text)
