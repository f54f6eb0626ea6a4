"""The datasheet: what a reader must know to trust and reuse a dataset."""

import platform
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

from engine.characters.model import WAYS
from engine.characters.votes import ANNOTATOR, KEY, NOBODY, Votes
from engine.codebook.labels import ASSISTED, BLIND, IMPORTED, UNSURE, Label
from engine.endings.settings import PUBLISHED
from engine.exports import passages
from engine.exports.answers import Answers
from engine.exports.corpus import PREVIEWED, Corpus
from engine.exports.names import Names
from engine.exports.splits import SPLITS
from engine.library.novel import Novel
from engine.team import tag_disputes
from engine.team.agreement import name_sentences
from engine.text.language import language
from engine.transfer.jsonl_reading import FORMAT
from engine.wording import counted

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#]")
_OPENING = re.compile(r"^(|\d+(?=[.)](?: |$)))([-+=]|(?<=\d)[.)])")  # of a list, a rule or a heading


@dataclass(frozen=True)
class NameCounts:
    by_split: Counter[tuple[str, str]]  # what is counted, and the split
    by_annotator: Counter[int]
    by_way: Counter[str]

    def add(self, names: Names, votes: Votes, split: str) -> None:
        confirmed = names.cast.confirmed
        self.by_annotator.update(votes.rows[votes.rows[:, KEY] != NOBODY, ANNOTATOR].tolist())
        self.by_way.update(map(WAYS.__getitem__, confirmed.ways.tolist()))
        counts = {
            "Novels whose names are done": int(names.cast.is_done),
            "Chapters whose names are done": len(names.cast.finished()),
            "Confirmed characters": sum(member.status == "confirmed" for member in names.members.values()),
            "Confirmed mentions": len(confirmed),
            "Proposed mentions": len(names.mentions) - len(confirmed),
        }
        self.by_split.update({(what, split): count for what, count in counts.items()})


def datasheet(corpus: Corpus, names: NameCounts, checksums: dict[str, str]) -> str:
    sections = {
        "Contents": _contents(corpus, names),
        "Splits": _splits(corpus) if corpus.splits else [],
        "Guideline": [
            *(text for answers in corpus.in_use for text in _guideline(corpus, answers)),
            _gold_rule(corpus),
        ]
        if corpus.in_use
        else [],
        "Tagged passages": _passages(corpus),
        "Annotators": _annotators(corpus, names),
        "Agreement": _agreement(corpus),
        "Predictions and settings": _settings(corpus) if corpus.in_use else [],
        "Accuracy of the names": _audit(corpus) if names.by_split else [],
        "Networks": [f"Two characters meet if named within {counted(corpus.options.window, 'word')}."]
        if names.by_way
        else [],
        "Limits and omissions": [_list(corpus.notes()) or "Nothing was left out."],
        "Sources and licences": _sources(corpus),
        "Versions": [_list(_versions())],
        "Checksums": [_table(["File", "SHA-256"], checksums.items())] if checksums else [],
    }
    written = (
        f"## {title}\n\n" + "\n\n".join(filter(None, text)) for title, text in sections.items() if text
    )
    return "\n\n".join([credits(corpus, "Datasheet: "), *written]) + "\n"


def credits(corpus: Corpus, heading: str = "") -> str:
    options = corpus.options
    title = options.title or f"Annotations of {counted(len(corpus.novels), 'novel')}"
    said = {
        "By": options.creators,
        "Licence of the annotations:": options.licence,
        "Please cite:": options.citation,
    }
    return "\n\n".join(
        [f"# {heading}{_plain(title)}", *(f"{lead} {_plain(text)}" for lead, text in said.items() if text)]
    )


def _plain(value: Any) -> str:
    """Users' text stays text in Markdown."""
    text = f"{value:,}" if type(value) is int else " ".join(str(value).split())
    return _OPENING.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [map(_plain, header), ["---"] * len(header), *(map(_plain, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_plain(line)}" for line in lines)


def _contents(corpus: Corpus, names: NameCounts) -> list[str]:
    novels, splits = corpus.novels, [name for name in SPLITS if name in corpus.splits.values()] or [""]
    sides = [[novel for novel in novels if corpus.splits.get(novel.id, "") == name] for name in splits]

    def row(what: str, counts: list[int]) -> list[Any]:
        return [what, *counts * bool(corpus.splits), sum(counts)]

    rows = [
        row("Novels", list(map(len, sides))),
        row("Known authors", [len({novel.author for novel in side} - {""}) for side in sides]),
        row("Words", [sum(novel.words for novel in side) for side in sides]),
    ]
    for answers in corpus.in_use:
        about = "" if answers is corpus.ending else f" for “{answers.question.name}”"
        for label in (*answers.question.names, UNSURE, None):
            counts = [sum(answers.gold_name(novel) == label for novel in side) for side in sides]
            rows.append(row(f"Gold label{about}: {label}" if label else f"No gold label{about}", counts))
    for what in dict.fromkeys(what for what, _ in +names.by_split):
        rows.append(row(what, [names.by_split[what, name] for name in splits]))
    languages = Counter(language(novel.language).name for novel in novels).most_common()
    years = [novel.year for novel in novels if novel.year]
    summary = f"Languages: {', '.join(f'{name} ({count:,})' for name, count in languages)}."
    summary += f" Years: {min(years)} to {max(years)}." if years else ""
    return [_plain(summary), _table(["", *filter(None, splits), "all"], rows)]


def _passages(corpus: Corpus) -> list[str]:
    if not (rows := passages.counts(corpus)):
        return []
    project, cleaned = corpus.project, corpus.privacy.guideline
    return [
        "Each person's answer counts once. Unless every passage was read, these are finds and no rates: a "
        "search offers the likeliest passages. Only those whose `how` is `check` were drawn at random.",
        _table(["Tag", "Gold", "Not gold", "Turned down"], rows),
        _list(
            f"{tag.name}: {cleaned(tag.wording)} {cleaned(project.guideline.of(tag).current().text)}"
            for tag in project.codebook.of_passages()
        ),
    ]


def _splits(corpus: Corpus) -> list[str]:
    shares = " : ".join(f"{share:g}" for share in corpus.options.shares or ())
    return [
        "All novels of an author, and all editions of a work, are in one split. The authors were shuffled "
        f"with the seed {corpus.options.seed or 0}, and of many shuffles the one was kept whose numbers of "
        f"novels, happy endings and other endings come closest to {shares}."
    ]


def _guideline(corpus: Corpus, answers: Answers) -> list[str]:
    question, privacy = answers.question, corpus.privacy
    versions, used = (
        corpus.project.guideline.of(question).versions(),
        Counter(one.guideline for _, one in _labels(corpus, answers)),
    )
    order = "The answers, which form a scale" if question.scale else "The answers"
    text = [f"### {_plain(question.name)}", _plain(privacy.guideline(question.wording))]
    text.append(_plain(f"{order}: {', '.join(question.names)}. An annotator could also be unsure."))
    if answers is corpus.ending and not answers.is_happy_or_not:
        counts = ", ".join(f"{answer.name} as {answer.counts_as}" for answer in question.answers)
        text.append(_plain(f"In the JSON fields “label” and “labels” they count thus: {counts}."))
    for one in reversed(versions):
        if one.text and (one is versions[-1] or used[one.id]):
            wording = one.text if one is versions[0] else privacy.guideline(one.text)
            state = "the current one" if one is versions[-1] else "an earlier one"
            text.append(
                f"Version {one.number}, {state}, under which {counted(used[one.id], 'label')} came about:"
            )
            text.append("\n>\n".join(f"> {_plain(line)}" for line in wording.splitlines() if line.strip()))
    if used[None]:
        text.append(f"No guideline is recorded for {counted(used[None], 'imported label')}.")
    return text


def _gold_rule(corpus: Corpus) -> str:
    needed = counted(corpus.project.labels.needed_for_gold(), "agreeing label")
    return (
        f"A gold label takes {needed} and none against it, or a ruling. Those who are unsure count against "
        "it unless the others outnumber them."
    )


def _labels(corpus: Corpus, answers: Answers) -> list[tuple[int, Label]]:
    return [
        (who, given[-1]) for novel in corpus.novels for who, given in answers.labels.get(novel.id, {}).items()
    ]


def _annotators(corpus: Corpus, names: NameCounts) -> list[str]:
    given = [made for answers in corpus.in_use for made in _labels(corpus, answers)]
    columns = {
        f"{mode.capitalize()} labels": Counter(who for who, label in given if label.mode == mode)
        for mode in (BLIND, ASSISTED, IMPORTED)
        if given
    }
    others = {"Passages answered": passages.by_annotator(corpus), "Mentions marked": names.by_annotator}
    columns |= {heading: counts for heading, counts in others.items() if counts}
    rows = sorted(
        [corpus.privacy.person(who).name, *(counts[who] for counts in columns.values())]
        for who in set().union(*columns.values())
    )
    if not rows:
        return ["Nobody has given a label, tagged a passage or confirmed a mention."]
    ways = ", ".join(f"{way} {count:,}" for way, count in names.by_way.most_common())
    return [
        _table(["Annotator", *columns], rows),
        "A blind label was given without the model's suggestion in view, and an assisted one with it. An "
        "imported label came from a file, which does not tell who or what made it, or how."
        if given
        else "",
        ways and f"Mentions by how they were confirmed: {ways}. Those in bulk were not looked at one by one.",
    ]


def _agreement(corpus: Corpus) -> list[str]:
    project, ids, text = corpus.project, {novel.id for novel in corpus.novels}, []
    names = {who: corpus.privacy.person(who).name for who in project.people.all()}
    for answers in corpus.in_use:
        if answers.hidden & project.labels.of(answers.question).all().keys():
            text.append("Hidden in this preview, since others have labelled novels that you have not.")
        else:
            text.append(_list(project.team.agreement(ids, False, answers.question).sentences(names)))
    for tag in project.codebook.of_passages():
        pairs = tag_disputes.agreement(project, tag, ids, names).pairs
        text.append(_list(f"“{tag.name}”: {pair.sentence()}" for pair in pairs))
    project.team.names.compare(ids)
    text.append(_list(name_sentences(project.team.names.scores(ids), names)))
    return list(filter(None, text)) or ["No two people have done the same work, so agreement is not known."]


def _audit(corpus: Corpus) -> list[str]:
    audit = corpus.project.cast.audit.result(novel.id for novel in corpus.novels)
    return [audit.in_words()] if audit else []


def _settings(corpus: Corpus) -> list[str]:
    project, lines = corpus.project, [f"Ending model: {corpus.model}"]
    if corpus.model == PUBLISHED:
        lines += [
            f"{name}: {value}"
            for name, value in asdict(project.endings.settings()).items()
            if name != "model"
        ]
    else:
        lines.append("The default model starts from the model-labelled endings of public-domain novels")
        lines += [
            f"Close reading of {counted(count, 'novel')} by the language model {name}, revision {revision}"
            for (name, revision), count in project.reading.models().items()
            if project.reading.is_used()
        ]
    for code in sorted({novel.language for novel in corpus.novels}):
        if source := project.lexicons.source(code):
            name = corpus.privacy.detail(source.name)
            lines.append(f"Emotion lexicon for {language(code).name}: {name}, SHA-256 {source.hash}")
    return [
        "Predictions are a model's, and stand in fields of their own. A labelled novel's prediction comes "
        "from a model that did not see its label. That model saw the other novels' labels, so train your "
        "own for a score on a test set."
        if corpus.options.predictions
        else "The dataset holds no predictions.",
        _list(lines),
    ]


def _sources(corpus: Corpus) -> list[str]:
    novels, splits = corpus.novels, corpus.splits

    def recorded(novel: Novel, field: str) -> str:
        return novel.fields.get(field, "not recorded")

    licences = Counter(recorded(novel, "licence") for novel in novels).most_common()
    rows = [
        [
            one.author,
            one.title,
            str(one.year or ""),
            *([splits[one.id]] if splits else []),
            recorded(one, "source"),
            recorded(one, "licence"),
        ]
        for one in sorted(novels, key=lambda novel: (novel.author.casefold(), novel.title.casefold()))
    ]
    header = ["Author", "Title", "Year", *["Split"] * bool(splits), "Source", "Licence"]
    if corpus.is_preview and rows[PREVIEWED:]:
        rows[PREVIEWED:] = [["…"] * len(header)]
    return [_table(["Licence of the text", "Novels"], licences), _table(header, rows)]


def _versions() -> list[str]:
    from engine.characters.detection import VERSION

    return [
        f"Everafter {version('everafter')}, with export format {FORMAT} and name detector {VERSION}",
        f"Python {platform.python_version()}",
        *(f"{library} {version(library)}" for library in ("numpy", "scikit-learn", "simplemma")),
    ]
