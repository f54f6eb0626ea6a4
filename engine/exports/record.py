"""The `record` of a JSON line: every standing decision on the novel, as another project needs it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.characters import cast
from engine.exports.corpus import Corpus
from engine.library.novel import Novel, Volume
from engine.team.kinds import GOLD_RULE, RULING, SAW_LABELS
from store.carried import Carried, read_carried
from store.decisions import WHOLE_PROJECT
from store.texts import Text

# Of these, anyone's latest decision counts.
SHARED = ("volume", "bounds", "metadata", "exclusion", "ending", RULING)
PERSONAL = ("label", "first label", "remarks", "evidence", SAW_LABELS)
PROJECT_RULES = (GOLD_RULE, "settings")
_PROJECT_WIDE = ("guideline", "author", *PROJECT_RULES)
_STANDARD_DETAILS = ("title", "author", "year", "language")


def with_strings_changed(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to each string in it, keys included."""
    if isinstance(value, dict):
        return {change(key): with_strings_changed(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [part if isinstance(part, int) else with_strings_changed(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


@dataclass
class Recorder:
    corpus: Corpus

    @cached_property
    def _texts(self) -> dict[int, Text]:
        return self.corpus.project.store.texts.all()

    @cached_property
    def _project_wide(self) -> list[Carried]:
        return read_carried(self.corpus.project.store.db, _PROJECT_WIDE, WHOLE_PROJECT)

    @cached_property
    def _uuids(self) -> dict[str, str]:
        privacy = self.corpus.privacy
        return {one.uuid: privacy.person(one.id).uuid for one in self.corpus.project.people.all().values()}

    def record(self, novel: Novel) -> dict[str, Any]:
        """A decision names its annotator by a position in `annotators`."""
        corpus, numbers = self.corpus, dict[int, int]()
        kinds = (*SHARED, *PERSONAL, *cast.KINDS)
        parts = [read_carried(corpus.project.store.db, kinds, volume.id) for volume in novel.volumes]
        wide = [
            one for one in self._project_wide if one.kind != "author" or one.subject == novel.author_spelling
        ]
        if corpus.options.anonymous:
            parts, [wide] = _undated(parts), _undated([wide])

        def listed(decisions: list[Carried]) -> list[Carried]:
            if corpus.privacy.restricts:
                decisions = [kept for one in decisions if (kept := self._restricted(one, novel))]
            return [
                one._replace(annotator=numbers.setdefault(one.annotator, len(numbers))) for one in decisions
            ]

        return {
            "volumes": [
                self._source(novel, volume) | {"decisions": listed(decisions)}
                for volume, decisions in zip(novel.volumes, parts, strict=True)
            ],
            "project": listed(wide),
            "annotators": [[person.uuid, person.name] for person in map(corpus.privacy.person, numbers)],
        }

    def _source(self, novel: Novel, volume: Volume) -> dict[str, Any]:
        """The source text as it was imported, before anybody's corrections."""
        corpus, text = self.corpus, self._texts[volume.id]
        metadata = text.metadata
        if corpus.privacy.restricts:
            metadata = {name: novel.detail(name) for name in (*_STANDARD_DETAILS, *novel.fields)}
        chapters = corpus.project.store.texts.chapters(volume.id) if corpus.options.texts else []
        return {"story": text.story, "metadata": metadata, "chapters": chapters}

    def _restricted(self, decision: Carried, novel: Novel) -> Carried | None:
        """Without notes and superseded details, or anything else that quotes the text or names somebody."""
        privacy, kind, subject, value = self.corpus.privacy, decision.kind, decision.subject, decision.value
        if (kind == RULING and subject not in ("", "label")) or (
            kind == cast.CHARACTER and subject.startswith("note:")
        ):
            return None
        if kind == "metadata":
            subject = subject if subject in _STANDARD_DETAILS else privacy.detail(subject)
            value = novel.detail(subject)
        elif kind == "remarks":
            value = value | {"note": "", "reason": ""}
        elif kind == "exclusion":
            value = value and (novel.exclusion or False)
        elif kind == "guideline":
            value = privacy.guideline(value)
        elif kind in cast.KINDS:
            value = with_strings_changed(value, privacy.name)
            # A character's subject is `field:key`; an alias's is the alias and a key, apart by a tab.
            subject = "".join(map(privacy.name, subject.partition(":" if kind == cast.CHARACTER else "\t")))
        value = with_strings_changed(value, lambda text: self._uuids.get(text, text))
        return decision._replace(subject=subject, value=value)


def _undated(parts: list[list[Carried]]) -> list[list[Carried]]:
    """Working hours can give a person away, so only the order stays. A mention's subject is a time too."""
    every = [decision for decisions in parts for decision in decisions]
    ranks = {moment: rank for rank, moment in enumerate(sorted({one.made_at for one in every}), 1)}
    edits = sorted({one.subject for one in every if one.kind == cast.MENTION})
    subjects = {subject: str(rank).zfill(len(subject)) for rank, subject in enumerate(edits, 1)}
    return [
        [
            one._replace(
                subject=subjects.get(one.subject, one.subject), made_at=ranks[one.made_at], revision=1
            )
            for one in decisions
        ]
        for decisions in parts
    ]
