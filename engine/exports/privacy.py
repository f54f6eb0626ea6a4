"""What is held back when an export leaves out the texts or the annotators' names."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.decisions.namesakes import pseudonym
from engine.exports.options import Options
from engine.exports.quotations import SHORTEST_PASSAGE, Search, without_quotations
from engine.library.novel import Novel
from store.annotators import Annotator
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_CITATIONS = ("source", "licence")
_PATH_OR_ADDRESS = re.compile(
    r"(?<![\w:/.])(?:file:|[A-Za-z]:[\\/]|\\\\|~?/(?=\S+/))(?:[^\\/\n,;]*[\\/])*\S*|[\w.+-]+@[\w-]+\.[\w.-]*\w"
)


class Privacy:
    """With neither option set, everything passes as it is."""

    def __init__(self, project: Project, options: Options, novels: list[Novel], search: Search) -> None:
        """The stories are searched only if somebody has written enough to have quoted them."""
        self._options = options
        self.restricts = options.anonymous or not options.texts
        real = project.people.all()
        self._people = _pseudonyms(project) if options.anonymous else real
        self._stand_ins = {
            part.casefold(): (part, self.person(person.id).name)
            for person in real.values()
            for part in [*re.findall(r"[^\W\d_]{3,}", person.name), person.name]
            if options.anonymous
        }
        writings = [version.text for version in project.guideline.versions()[1:]]
        for novel in novels:
            writings += [value for field, value in novel.fields.items() if field not in _CITATIONS]
            writings.append(novel.exclusion or "")
        self._unquoted = {} if options.texts else without_quotations(writings, search)

    def person(self, annotator: int) -> Annotator:
        return self._people[annotator]

    def note(self, note: str) -> str:
        """A note may quote the novel or give its writer away in too many ways to be cleaned."""
        return "" if self.restricts else note

    def name(self, name: str) -> str:
        """A character's name or alias, which may be a whole phrase of the text."""
        words = name.split()
        if self._options.texts or len(words) <= SHORTEST_PASSAGE:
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
            return found[0] if name in kept else self._stand_ins.get(name, ("", "an annotator"))[1]

        return pattern.sub(stand_in, _PATH_OR_ADDRESS.sub("[…]", text))


def _pseudonyms(project: Project) -> dict[int, Annotator]:
    """Numbered by their random UUIDs, so that the order tells neither who began nor anyone's initial."""
    labelling = {who for labels in project.labels.all().values() for who in labels}
    people = sorted(project.people.all().values(), key=lambda one: (one.id not in labelling, one.uuid))
    return {
        person.id: Annotator(person.id, pseudonym(person.uuid), f"annotator {number}")
        for number, person in enumerate(people, 1)
    }
