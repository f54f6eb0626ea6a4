"""The `record` of a JSON line: every standing decision on the novel, as another project needs it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from engine.characters.kinds import CHARACTER
from engine.characters.model import OWN_FIELD
from engine.codebook.kinds import WORD
from engine.decisions.kinds import KINDS, Scope, Wording
from engine.decisions.ledger import value_of
from engine.exports.corpus import Corpus
from engine.library.kinds import METADATA
from engine.library.novel import Novel, Volume
from engine.transfer.jsonl_record import RECORD_FORMAT, Recorded
from store.decisions import STANDING, WHOLE_PROJECT, Row
from store.texts import Text

_STANDARD_DETAILS = ("title", "author", "year", "language")


def _with_strings_changed(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to each string in it, keys included."""
    if isinstance(value, dict):
        return {change(key): _with_strings_changed(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [part if isinstance(part, int) else _with_strings_changed(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


@dataclass
class Recorder:
    corpus: Corpus

    @cached_property
    def _texts(self) -> dict[int, Text]:
        return self.corpus.project.store.texts.all()

    @cached_property
    def _project_wide(self) -> list[Recorded]:
        return self._standing(WHOLE_PROJECT)

    @cached_property
    def _uuids(self) -> dict[str, str]:
        privacy = self.corpus.privacy
        return {one.uuid: privacy.person(one.id).uuid for one in self.corpus.project.people.all().values()}

    @cached_property
    def _codebook(self) -> set[str]:
        """What every line cites: the current guidelines, and the words that are listed."""
        project = self.corpus.project
        guidelines = {project.guideline.of(one).current().id for one in project.codebook.questions()}
        words = project.decisions.latest(WORD).items()
        return guidelines | {subject for (_, subject), answers in words if answers is not False}

    def _standing(self, text: int) -> list[Recorded]:
        project, suggests = self.corpus.project, self.corpus.options.predictions
        return [
            _recorded(row)
            for row in project.store.decisions.rows(KINDS, [text], [STANDING])
            if row.value and project.codebook.covers(row) and (suggests or not KINDS[row.kind].is_suggestion)
        ]

    def record(self, novel: Novel) -> dict[str, Any]:
        corpus, numbers = self.corpus, dict[int, int]()
        parts = [self._standing(volume.id) for volume in novel.volumes]
        judgements = (one.value for part in parts for one in part if KINDS[one.kind].hidden_while_blind)
        cited = {novel.author_spelling, *self._codebook}
        cited |= {value.get("guideline", "") for value in judgements if isinstance(value, dict)}
        wide, *parts = (
            [kept for one in part for kept in _wanted(one, cited)] for part in (self._project_wide, *parts)
        )
        sources = [
            self._source(novel, volume, part) for volume, part in zip(novel.volumes, parts, strict=True)
        ]
        if corpus.options.anonymous:
            parts, [wide] = _undated(parts), _undated([wide])

        def listed(decisions: list[Recorded]) -> list[Recorded]:
            if corpus.privacy.restricts:
                decisions = [kept for one in decisions for kept in self._restricted(one, novel)]
            return [
                one._replace(annotator=numbers.setdefault(one.annotator, len(numbers))) for one in decisions
            ]

        return {
            "format": RECORD_FORMAT,
            "volumes": [
                source | {"decisions": listed(part)} for source, part in zip(sources, parts, strict=True)
            ],
            "project": listed(wide),
            "annotators": [[person.uuid, person.name] for person in map(corpus.privacy.person, numbers)],
        }

    def _source(self, novel: Novel, volume: Volume, decisions: list[Recorded]) -> dict[str, Any]:
        """The source text as it was imported, without the details that have been corrected since."""
        corpus, text = self.corpus, self._texts[volume.id]
        metadata = text.metadata
        if corpus.privacy.restricts:
            metadata = {name: novel.detail(name) for name in (*_STANDARD_DETAILS, *novel.fields)}
        corrected = {one.subject for one in decisions if one.kind == METADATA}
        return {
            "story": text.story,
            "metadata": {name: value for name, value in metadata.items() if name not in corrected},
            "chapters": corpus.project.store.texts.chapters(volume.id) if corpus.has_text(novel) else [],
        }

    def _restricted(self, decision: Recorded, novel: Novel) -> Iterator[Recorded]:
        """Without notes, or anything else that quotes the text or names somebody."""
        privacy, kind = self.corpus.privacy, KINDS[decision.kind]
        subject, value = decision.subject, decision.value
        if kind.wording == Wording.NOTE and not self.corpus.options.notes:
            return
        if kind.wording == Wording.DETAIL:
            subject = subject if subject in _STANDARD_DETAILS else privacy.detail(subject)
            if subject not in _STANDARD_DETAILS:
                value = _with_strings_changed(value, partial(privacy.detail, novel=novel))
        elif kind.wording == Wording.PROSE:
            value = _with_strings_changed(value, privacy.guideline)
        elif kind.wording == Wording.NAMES:
            value = _with_strings_changed(value, privacy.name)
            subject = "".join(map(privacy.name, re.split("(\t|^\\w+:)", subject)))
        if decision.kind == CHARACTER and subject.startswith(OWN_FIELD):
            field, _, key = subject.removeprefix(OWN_FIELD).partition(":")
            subject = f"{OWN_FIELD}{privacy.detail(field)}:{key}"
            value = _with_strings_changed(decision.value, privacy.detail)
        if isinstance(value, dict):
            value = value | {key: privacy.note(value[key]) for key in value.keys() & kind.private}
            value |= {key: privacy.guideline(value[key]) for key in value.keys() & kind.prose}
        is_partial = decision.is_partial or value != decision.value
        value = _with_strings_changed(value, lambda text: self._uuids.get(text, text))
        yield decision._replace(subject=subject, value=value, is_partial=is_partial)


def _recorded(row: Row) -> Recorded:
    fields = {name: getattr(row, name) for name in Recorded._fields}
    return Recorded(**fields)._replace(value=value_of(row), is_partial=bool(row.is_partial))


def _wanted(decision: Recorded, cited: set[str]) -> Iterator[Recorded]:
    kind = KINDS[decision.kind]
    if kind.in_dataset(decision.subject, cited) if kind.in_dataset else kind.scope != Scope.LOCAL:
        yield decision
    elif kind.wording == Wording.PROSE:
        # Without its wording, so that later versions keep their numbers.
        yield decision._replace(value="", is_partial=True)


def _undated(parts: list[list[Recorded]]) -> list[list[Recorded]]:
    """Working hours can give a person away, so only the order stays."""
    ranks = {
        rank: place for place, rank in enumerate(sorted({one.rank for part in parts for one in part}), 1)
    }
    return [[one._replace(rank=ranks[one.rank], made_at=0, turns=0) for one in part] for part in parts]
