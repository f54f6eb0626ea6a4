"""What is held back when an export leaves out the texts or the annotators' names."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.characters.detection.model import model as name_model
from engine.decisions.namesakes import anonymous, pseudonym
from engine.exports.options import Options
from engine.exports.quotations import SHORTEST_PASSAGE, Search, without_quotations
from engine.library.novel import Novel
from store.annotators import Annotator
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_CITATIONS = ("source", "licence")
_RESERVED = re.compile(
    r"rights reserved|rechte vorbehalten|droits réservés|copyright|urheberrecht|©|\(c\) ?\d{4}|/InC\b", re.I
)
_FREE = re.compile(
    r"creative ?commons|\bcc[ -]?(by|0)|public ?domain|gemeinfrei|domaine public|some rights|"
    r"(not?|out of|free of|not in|no known) copyright|copyright[ -](free|expired)",
    re.I,
)
_PATH_OR_ADDRESS = re.compile(
    r"(?<![\w:/.])(?:file:|[A-Za-z]:[\\/]|\\\\|~?/(?=\S+/))(?:[^\\/\n,;]*[\\/])*\S*|[\w.+-]+@[\w-]+\.[\w.-]*\w"
)


def reserves_rights(licence: str) -> bool:
    return bool(_RESERVED.search(licence)) and not _FREE.search(licence)


def _is_everyday(word: str) -> bool:
    return any(word in name_model(code).everyday for code in ("en", "de"))


def _name_parts(name: str) -> list[str]:
    """Those of a description such as `Sample reader` are ordinary words."""
    parts = re.findall(r"[^\W\d_]{3,}", name)
    is_description = any(part.islower() and _is_everyday(part) for part in parts)
    return [part for part in parts if not (is_description and _is_everyday(part.casefold()))]


class Privacy:
    """With no restriction, everything passes as it is."""

    def __init__(
        self, project: Project, options: Options, novels: list[Novel], search: Search | None
    ) -> None:
        """`search` looks through the texts that are withheld, if anybody has written enough to quote them."""
        self._options, self._withholds_texts = options, search is not None
        self.restricts = bool(options.anonymous or self._withholds_texts or not options.notes)
        real = project.people.all()
        self._people = _pseudonyms(project) if options.anonymous else real
        self._stand_ins = {
            part.casefold(): (part, self.person(person.id).name)
            for person in real.values()
            if options.anonymous
            for part in [*_name_parts(person.name), person.name]
        }
        self._whole_names = {person.name.casefold() for person in real.values()}
        questions = project.codebook.questions()
        writings = [version.text for one in questions for version in project.guideline.of(one).versions()]
        writings += [one.wording for one in questions]
        for novel in novels:
            writings += [value for field, value in novel.fields.items() if field not in _CITATIONS]
            writings.append(novel.exclusion or "")
        self._unquoted = without_quotations(writings, search) if search else {}

    def person(self, annotator: int) -> Annotator:
        return self._people[annotator]

    def note(self, note: str) -> str:
        """A note cannot be cleaned: it goes out whole, or not at all."""
        return note if self._options.notes else ""

    def name(self, name: str) -> str:
        """A character's name or alias, which may be a whole phrase of the text."""
        words = name.split()
        if not self._withholds_texts or len(words) <= SHORTEST_PASSAGE:
            return name
        return f"{' '.join(words[:3])} … {key_of(name)[:4]}"

    def guideline(self, text: str) -> str:
        """Case matters in prose, where `will` is no name."""
        return self._cleaned(text, "", re.NOFLAG)

    def detail(self, text: str, novel: Novel | None = None) -> str:
        """An annotator called Emma does not rename the file of the novel called so."""
        return self._cleaned(text, f"{novel.title} {novel.author}" if novel else "", re.IGNORECASE)

    def novel(self, novel: Novel) -> Novel:
        if not self.restricts:
            return novel
        return replace(
            novel,
            volumes=tuple(part._replace(file=self.detail(part.file, novel)) for part in novel.volumes),
            fields={self.detail(field): self.detail(value, novel) for field, value in novel.fields.items()},
            exclusion=novel.exclusion and self.detail(novel.exclusion, novel),
        )

    def _cleaned(self, text: str, spared: str, flags: re.RegexFlag) -> str:
        text = self._unquoted.get(text, text)
        if not self._stand_ins:
            return text
        names = sorted((name for name, _ in self._stand_ins.values()), key=len, reverse=True)
        spellings = [re.escape(form) for name in names for form in (name, name.title(), name.upper())]
        pattern = re.compile(rf"(?<![^\W\d_])(?:{'|'.join(spellings)})(?![^\W\d_])", flags)
        kept = {name.casefold() for name in pattern.findall(spared)}

        def stand_in(found: re.Match[str]) -> str:
            name = found[0].casefold()
            is_word = found[0].islower() and name not in self._whole_names and _is_everyday(name)
            return found[0] if is_word or name in kept else self._stand_ins.get(name, ("", "an annotator"))[1]

        return pattern.sub(stand_in, _PATH_OR_ADDRESS.sub("[…]", text))


def _pseudonyms(project: Project) -> dict[int, Annotator]:
    """Numbered by their random UUIDs, so that the order tells neither who began nor anyone's initial."""
    labelling = {who for labels in project.labels.all().values() for who in labels}
    people = sorted(project.people.all().values(), key=lambda one: (one.id not in labelling, one.uuid))
    return {
        person.id: Annotator(person.id, pseudonym(person.uuid), anonymous(number))
        for number, person in enumerate(people, 1)
    }
