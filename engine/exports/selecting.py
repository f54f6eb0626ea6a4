"""Which novels a format can hold. Each choice notes what it leaves out, and reads as few texts as it can."""

from engine.characters import finding, sections
from engine.characters.kinds import MENTION
from engine.characters.roster import FACTS
from engine.characters.votes import KEY, NOBODY
from engine.exports.corpus import Corpus
from engine.exports.options import NoGold
from engine.library.novel import Novel
from engine.wording import counted

_MOST_NAMED = 5
_DISPUTED, _TOO_FEW = "the annotators disagree", "too few have given a label"
_UNLABELLED = "nobody has given a label"


def named(novels: list[Novel]) -> str:
    """For a note: how many they are, and the first titles."""
    titles = [f"“{novel.title}”" for novel in novels[:_MOST_NAMED]] + ["…"] * (len(novels) > _MOST_NAMED)
    return f"{counted(len(novels), 'novel')} ({', '.join(titles)})"


def every_novel(corpus: Corpus) -> list[Novel]:
    """Says which of them have no gold label, and why."""
    for answers in corpus.in_use:
        lacking: dict[str, list[Novel]] = {reason: [] for reason in (_DISPUTED, _TOO_FEW, _UNLABELLED)}
        contested = corpus.project.labels.of(answers.question).contested()
        for novel in corpus.novels:
            if novel.id not in answers.gold and novel.id not in answers.hidden and novel.exclusion is None:
                given = _TOO_FEW if novel.id in answers.labels else _UNLABELLED
                lacking[_DISPUTED if novel.id in contested else given].append(novel)
        to = "" if answers is corpus.ending else f" to “{answers.question.name}”"
        for reason, novels in lacking.items():
            corpus.without_gold += [NoGold(novel.file, novel.title, reason + to) for novel in novels]
            if novels:
                corpus.note(f"No gold label for {named(novels)}: {reason}{to}.")
    return corpus.novels


def labelled(corpus: Corpus) -> list[Novel]:
    given = {novel for each in corpus.questions for novel in corpus.project.labels.of(each.question).all()}
    return _kept(corpus, given, "Left out of the single labels: {} without a label.")


def analysed(corpus: Corpus) -> list[Novel]:
    analyses = corpus.project.endings.analyses
    if not corpus.is_preview:
        analyses.complete(corpus.progress)
    ready = {novel for novel, analysis in analyses.current().items() if corpus.model in analysis.arrays}
    ready.update(analyses.missing())
    return _kept(corpus, ready, "Left out of the features: {} that the model cannot judge.")


def with_features(corpus: Corpus) -> list[Novel]:
    corpus.novels = analysed(corpus)
    return every_novel(corpus)


def with_everything(corpus: Corpus) -> list[Novel]:
    _searched(corpus)
    return every_novel(corpus)


def has_names(corpus: Corpus) -> bool:
    """If no work on names is to be exported at all, nothing needs to be said of each novel that lacks it."""
    return corpus.options.include_proposed or bool(_novels_with(corpus, *FACTS, MENTION, sections.DONE))


def with_cast(corpus: Corpus) -> list[Novel]:
    decided = _novels_with(corpus, *FACTS, MENTION)
    return _kept(corpus, decided | _searched(corpus), f"Left out of casts: {{}} {_without_names(corpus)}.")


def with_mentions(corpus: Corpus) -> list[Novel]:
    """A network or a named text of a novel without any would pass for a finding."""
    votes = corpus.project.cast.votes
    marked = {novel for novel in _novels_with(corpus, MENTION) if (votes(novel).rows[:, KEY] != NOBODY).any()}
    kept = marked | _searched(corpus)
    if others := [novel for novel in corpus.novels if novel.id not in kept]:
        corpus.note(f"Left out of networks and named texts: {named(others)} {_without_names(corpus)}.")
    return [novel for novel in corpus.novels if novel.id in kept]


def _without_names(corpus: Corpus) -> str:
    return "without any names" if corpus.options.include_proposed else "without confirmed names"


def done(corpus: Corpus) -> list[Novel]:
    """An unmarked word means “no name” in these formats, so only what somebody has finished may go in."""
    if not has_names(corpus):
        return []
    marked, finished = _novels_with(corpus, sections.DONE), set()
    for novel in corpus.novels:
        parts = sections.sections(corpus.project, novel) if novel.id in marked else []
        if any(part.done for part in parts):
            finished.add(novel.id)
            count = sum(not part.done for part in parts)
            corpus.note("Left out of CoNLL and TEI: {} not marked as done.", "chapter", novel.id, count)
    if corpus.options.include_proposed:
        corpus.note("CoNLL and TEI never hold proposals.")
    return _kept(corpus, finished, "Left out of CoNLL and TEI: {} with no chapter marked as done.")


def _searched(corpus: Corpus) -> set[int]:
    """The novels whose proposals are to be exported."""
    found = set(map(int, corpus.project.store.cache.keys(finding.CACHE)))
    ids = {novel.id for novel in corpus.novels}
    if corpus.options.include_proposed:
        corpus.note(
            "No proposals for {} in which names have not been looked for.", "novel", count=len(ids - found)
        )
        return ids & found
    if any(_has_open_proposals(corpus, novel) for novel in corpus.novels if novel.id in found):
        corpus.note("Left out: proposed names that nobody has confirmed.")
    return set()


def _has_open_proposals(corpus: Corpus, novel: Novel) -> bool:
    """A novel that is done has none, and need not be read."""
    is_done = all(part.done for part in sections.sections(corpus.project, novel))
    return not is_done and bool(corpus.project.cast.of(novel.id).mentions.undecided.any())


def _novels_with(corpus: Corpus, *kinds: str) -> set[int]:
    texts = {each.text for each in corpus.project.decisions.activity(kinds)}
    return {novel.id for novel in corpus.novels if any(volume.id in texts for volume in novel.volumes)}


def _kept(corpus: Corpus, ids: set[int], note: str) -> list[Novel]:
    kept = [novel for novel in corpus.novels if novel.id in ids]
    corpus.note(note, "novel", count=len(corpus.novels) - len(kept))
    return kept
