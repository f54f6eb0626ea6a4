"""The novels of one export, with what is known of them. Every format reads from here, one novel at a time."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.characters.kinds import MENTION
from engine.codebook.questions import ENDING
from engine.errors import Problem
from engine.exports.answers import Answers
from engine.exports.column_types import Typed
from engine.exports.marked import MarkedText
from engine.exports.names import Names
from engine.exports.options import NoGold, Options
from engine.exports.privacy import Privacy, reserves_rights
from engine.exports.quotations import Passage, passages_in
from engine.jobs import Progress, Workers, in_parallel, result_of
from engine.library.novel import Novel
from engine.readers.document import Chapter
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project

STANDARD_FIELDS = ("gender", "source", "licence")
PREVIEWED = 50  # novels or rows at most
# For fewer, starting a process takes longer than it saves.
FEWEST_NOVELS = 20
_MOST_WAITING = 16


class Corpus:
    def __init__(
        self, project: Project, options: Options, progress: Progress, is_preview: bool = False
    ) -> None:
        """A preview hides what the current annotator may not see yet."""
        self.project, self.options, self.progress, self.is_preview = project, options, progress, is_preview
        every = project.novels.all()
        wanted = None if options.novels is None else {project.novels.get(one).id for one in options.novels}
        chosen = [novel for novel in every if wanted is None or novel.id in wanted]
        if not chosen:
            raise Problem(f"There is no novel to export. {'Select' if every else 'Add'} some first.")
        withheld = [novel for novel in every if not self.has_text(novel)]
        search = partial(self._search, withheld[:PREVIEWED] if is_preview else withheld)
        self.privacy = Privacy(project, options, chosen, search if withheld else None)
        self.novels = [self.privacy.novel(novel) for novel in chosen]
        self._worker: Workers | None = None
        self._appending = deque[Future[None]]()
        self.splits: dict[int, str] = {}
        self.without_gold: list[NoGold] = []
        # The fields of the JSON lines written so far, and their types.
        self.line_fields, self.line_types = list[str](), set[Typed]()
        self.questions = [Answers(self, question) for question in project.codebook.of_novels()]
        [self.ending] = (answers for answers in self.questions if answers.question.id == ENDING)
        self._notes: dict[tuple[str, str], Counter[object]] = {}

    def has_text(self, novel: Novel) -> bool:
        """May its words go out?"""
        licence = self.project.novels.get(novel.id).fields.get("licence", "")
        return self.options.texts and bool(self.options.reserved_texts or not reserves_rights(licence))

    def _search(self, novels: list[Novel], passages: set[Passage]) -> set[Passage]:
        doing, find, bodies = (
            "Looking for quotations",
            partial(passages_in, passages),
            self.project.novels.bodies,
        )
        if self.is_preview or len(novels) < FEWEST_NOVELS:
            return set().union(*(find((bodies(novel.id), novel.story)) for novel in self.each(doing, novels)))
        work = ((bodies(novel.id), novel.story) for novel in novels)
        return set().union(*in_parallel(find, work, len(novels), self.progress, doing))

    def each(self, doing: str, novels: Sequence[Novel]) -> Iterator[Novel]:
        for done, novel in enumerate(novels):
            self.progress(done, len(novels), doing)
            yield novel
        self.progress(len(novels), len(novels), doing)

    def write(self, writer: Writer, path: Path, novels: Sequence[Novel]) -> None:
        with Workers() as worker:
            self._worker = worker if len(novels) >= FEWEST_NOVELS else None
            with writer(self, path, novels) as add:
                for novel in self.each("Exporting", novels):
                    add(Entry(self, novel))
            self.await_appended()

    def append(self, path: Path, render: Callable[..., bytes], *inputs: object) -> None:
        """Add `render(*inputs)` to the file in its turn, on a second core, while the export goes on."""
        if self._worker:
            self._appending.append(self._worker.submit(_append, path, render, *inputs))
            self.await_appended(_MOST_WAITING)
        else:
            _append(path, render, *inputs)

    def await_appended(self, until_left: int = 0) -> None:
        while len(self._appending) > until_left:
            result_of(self._appending.popleft())

    def note(self, sentence: str, noun: str = "", about: object = None, count: int = 1) -> None:
        """Tell the user. `{}` stands for the number of nouns, to which each `about` adds its count once."""
        if count:
            self._notes.setdefault((sentence, noun), Counter())[about] = count

    def notes(self) -> list[str]:
        return [
            sentence.replace("{}", counted(counts.total(), noun)) if noun else sentence
            for (sentence, noun), counts in self._notes.items()
        ]

    @cached_property
    def in_use(self) -> list[Answers]:
        """The ending is passed over in a study of other things."""
        labels = self.project.labels
        is_passed_over = not labels.all() and (
            self.questions[1:]
            or self.project.codebook.of_passages()
            or self.options.include_proposed
            or self.project.decisions.activity([MENTION])
        )
        return [answers for answers in self.questions if answers is not self.ending or not is_passed_over]

    @cached_property
    def fields(self) -> list[str]:
        """The fields of metadata that any of the novels has."""
        names = {name for novel in self.novels for name in novel.fields}
        return [name for name in STANDARD_FIELDS if name in names] + sorted(names - set(STANDARD_FIELDS))

    @cached_property
    def predictions(self) -> dict[int, float]:
        """The chance of a happy ending."""
        if not self.options.predictions:
            return {}
        endings = self.project.endings
        if not self.is_preview:
            train(self.project, self.options, self.progress)
        elif waiting := len(endings.analyses.missing()):
            self.note("The model has yet to read {}. The export waits for it.", "novel", count=waiting)
        found = endings.predictions(self.options.model)
        return {novel: value for novel, value in found.items() if novel not in self.ending.unsuggested}

    @cached_property
    def model(self) -> str:
        return self.options.model or self.project.endings.settings().model


def train(project: Project, options: Options, progress: Progress) -> None:
    for question in project.codebook.of_novels():
        project.models.of(question).train(options.model if question.id == ENDING else None, progress=progress)


def _append(path: Path, render: Callable[..., bytes], *inputs: object) -> None:
    with path.open("ab") as file:
        file.write(render(*inputs))


class Entry:
    """One novel on its way through the formats, which share what has been read of it."""

    def __init__(self, corpus: Corpus, novel: Novel) -> None:
        self._corpus, self.novel = corpus, novel

    @cached_property
    def names(self) -> Names:
        corpus, cast = self._corpus, self._corpus.project.cast.of(self.novel.id)
        disputed = int((~cast.mentions.undecided).sum()) - len(cast.confirmed)
        corpus.note("Left out: {} on which annotators disagree.", "mention", self.novel.id, disputed)
        return Names.of(cast, corpus.options.include_proposed, corpus.privacy)

    @cached_property
    def chapters(self) -> list[Chapter]:
        return self._corpus.project.novels.chapters(self.novel.id)

    @cached_property
    def marked(self) -> MarkedText:
        cast, note, novel = self.names.cast, self._corpus.note, self.novel
        mentions, parts = cast.confirmed, self.names.parts({chapter.start for chapter in self.chapters})
        finished = [(part.start, part.end) for part in parts if part.is_finished]
        disputed = sum(part.done for part in cast.sections) - len(finished)
        note("Left out of CoNLL and TEI: {} with a mention in dispute.", "chapter", novel.id, disputed)
        outside = len(mentions) - len(mentions.within(finished))
        note(
            "Left out of CoNLL and TEI: {} outside the chapters that are done.", "mention", novel.id, outside
        )
        bodies = tuple(self._corpus.project.novels.bodies(novel.id))
        return MarkedText(novel, bodies, parts, mentions, cast.pronouns(mentions))


Add = Callable[[Entry], object]
# Opens a file for these novels, and gives the function that adds each in its turn.
Writer = Callable[[Corpus, Path, Sequence[Novel]], AbstractContextManager[Add]]
