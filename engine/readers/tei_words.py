"""Restore ordinary spacing in TEI that has a tag for each word, such as ELTeC's level 2."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from lxml import etree

from engine.readers.markup import Element

_TOKENS = ("{*}w", "{*}pc", "{*}c")
_WITHIN_WORD = ("}w", "}pc")
_SAMPLE = 2000
_CLOSING = re.compile(r"[,;:!?)\]}%”’]+|\.[^\w]*|…")
_OPENING = frozenset("([{¿¡„‚")
_TIES = frozenset(["-", "—", "--", "/"])
_ENDINGS = "s|t|d|m|n|ll|re|ve"
_CLITIC = re.compile(rf"(n['’]t|['’]({_ENDINGS}))(?![\w'’]\w)\W*", re.IGNORECASE)
_AFTER_APOSTROPHE = re.compile(f"{_ENDINGS}|clock|er|am")
_ELIDED = re.compile(r"([cdjlmnst]|\w*qu|un|(a|da|de|ne|su|que)ll)['’]", re.IGNORECASE)
_CLOSERS = {
    "„": "“”",
    "‚": "‘’",
    "“": "”",
    "‘": "’",
    "»": "«",
    "«": "»",
    "›": "‹",
    "‹": "›",
    '"': '"',
    "'": "'",
}
_MIRRORED = {"»": "«‹", "«": "»›"}


def space_words(body: Element) -> None:
    """Whether the tokens touch, stand one a line or say with `join` which of them touch."""
    if next(body.iter("{*}w"), None) is None:
        return
    etree.strip_elements(body, "{*}note", "{*}fw", with_tail=False)
    tokens = [token for token in body.iter(*_TOKENS) if not token.getparent().tag.endswith(_WITHIN_WORD)]
    if not _spaces_are_meant(tokens):
        _clear_indentation(tokens)
        for token in list(_after_space(tokens)):
            token.text = f" {token.text or ''}"
    etree.strip_tags(body, *_TOKENS)


def _text(token: Element) -> str:
    return "".join(token.itertext()) if len(token) else token.text or ""


def _spaces_are_meant(tokens: list[Element]) -> bool:
    """They are if they stand between most words, but not before most commas and full stops."""
    words, stops = [], []
    for token, following in islice(pairwise(tokens), _SAMPLE):
        if token.get("join") or following.get("join"):
            return False
        first, second = _text(token), _text(following)
        if first.isspace():
            return True
        if token.getnext() is following:
            is_apart = bool(token.tail) or first[-1:].isspace() or second[:1].isspace()
            if second.strip() in (",", "."):
                stops.append(is_apart)
            elif first.strip().isalpha() and second.strip().isalpha():
                words.append(is_apart)
            if _CLITIC.fullmatch(second.strip()):
                stops.append(is_apart)
    return 2 * sum(words) > len(words) and 2 * sum(stops) <= len(stops)


def _clear_indentation(tokens: list[Element]) -> None:
    for token in tokens:
        if token.text and not len(token):
            token.text = token.text.strip()
    holders = {token.getparent() for token in tokens}
    for holder in holders | {holder.getparent() for holder in holders} - {None}:
        if holder.text and holder.text.isspace():
            holder.text = None
        for child in holder:
            if child.tail and child.tail.isspace() and (holder in holders or child in holders):
                child.tail = None


def _after_space(tokens: list[Element]) -> Iterator[Element]:
    """The tokens before which a space belongs."""
    words = [_text(token).strip() for token in tokens]
    # German opens speech with the guillemet that closes it in French and Swiss books.
    never_opens = _MIRRORED.get(next((word for word in words if word in _MIRRORED), ""), "")
    quotes: list[str] = []
    previous, clings, paragraph, holder = "", False, None, None
    for token, word, following in zip(tokens, words, [*words[1:], ""], strict=True):
        if not word:
            continue
        if token.getparent() is not holder:
            holder = token.getparent()
            if (own := next(token.iterancestors("{*}p", "{*}lg", "{*}head"), None)) is not paragraph:
                paragraph, quotes = own, []
        left = right = False
        if word in "'’" and previous[-1:].isalpha() and _AFTER_APOSTROPHE.fullmatch(following):
            left = right = True
        elif quotes and word in _CLOSERS[quotes[-1]]:
            left = bool(quotes.pop())
        elif word in _CLOSERS and word not in never_opens and not _is_possessive(previous, word):
            quotes.append(word)
            right = True
        elif not word.isalnum():
            is_clitic = previous[-1:].isalnum() and _CLITIC.fullmatch(word)
            left = bool(word in _TIES or word in _CLOSERS or _CLOSING.fullmatch(word) or is_clitic)
            right = word in _TIES or word in _OPENING or bool(_ELIDED.fullmatch(word))
        join = token.get("join")
        if not (clings or left or join in ("left", "both")):
            yield token
        previous, clings = word, right or join in ("right", "both")


def _is_possessive(previous: str, word: str) -> bool:
    return word == "'" and previous.endswith("s")
