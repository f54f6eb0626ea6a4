from dataclasses import asdict
from pathlib import Path

import click

from engine.codebook.questions import ABOUT, HAPPY, NOT_HAPPY, UNSURE, Question
from engine.commands.shared import (
    PATH,
    answer,
    force_option,
    is_forced,
    json_option,
    opened,
    project_argument,
)
from engine.errors import Problem

_COUNTS = {"happy": HAPPY, "not happy": NOT_HAPPY, "neither": UNSURE}
Pairs = tuple[tuple[str, str], ...]


@click.command()
@project_argument
@click.argument("name", required=False)
@click.option("--about", type=click.Choice(ABOUT), help="What it is asked of. A new question needs this.")
@click.option("--ask", "wording", metavar="TEXT", help="The wording that Review shows.")
@click.option("--scale/--no-scale", default=None, help="The answers are in order, from low to high.")
@click.option(
    "--answer",
    "answers",
    metavar="ANSWER[=WORD,WORD…]",
    multiple=True,
    help="An answer, with words that are typical of it. Without any, the answers are yes and no.",
)
@click.option(
    "--count",
    "counts",
    type=(str, click.Choice(list(_COUNTS))),
    metavar="ANSWER AS",
    multiple=True,
    help="An answer about the ending counts as “happy”, “not happy” or “neither”.",
)
@click.option("--rename", "renames", type=(str, str), metavar="ANSWER NEW", multiple=True)
@click.option("--merge", "merges", type=(str, str), metavar="ANSWER INTO", multiple=True)
@click.option("--separate", "parted", metavar="ANSWER", multiple=True, help="Take an earlier --merge back.")
@click.option("--guideline", metavar="TEXT", help="A new version of its guideline.")
@click.option("--ready-made", is_flag=True, help="NAME is marriage, death, narration or period.")
@click.option("--remove", is_flag=True, help="Take it out of the codebook. Its labels stay in the file.")
@click.option("--load", type=PATH, metavar="FILE", help="First add the questions of a saved codebook.")
@click.option("--save", type=PATH, metavar="FILE", help="Then write the codebook, for other projects.")
@force_option
@json_option
def question(
    path: Path,
    name: str | None,
    about: str | None,
    wording: str | None,
    scale: bool | None,
    answers: tuple[str, ...],
    counts: Pairs,
    renames: Pairs,
    merges: Pairs,
    parted: tuple[str, ...],
    guideline: str | None,
    ready_made: bool,
    remove: bool,
    load: Path | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Add or edit the question NAME. Without a name, list the codebook."""
    changes = (
        about,
        wording,
        scale is not None,
        answers,
        counts,
        renames,
        merges,
        parted,
        guideline,
        ready_made,
    )
    if name is None and (any(changes) or remove):
        raise click.UsageError("Give the NAME of the question.")
    with opened(path) as project:
        codebook = project.codebook
        if load:
            codebook.load(load)
        if name is not None and any(changes):
            with project.edit(f"{'Edit' if codebook.find(name) else 'Add'} the question “{name}”"):
                if ready_made:
                    codebook.add_ready_made(name)
                for former in parted:
                    codebook.separate_answer(name, former)
                codebook.ask(name, about, wording, _with_words(answers), scale)
                for old, how in counts:
                    codebook.change_answer(name, old, counts_as=_COUNTS[how])
                for old, new in renames:
                    codebook.change_answer(name, old, name=new)
                for old, into in merges:
                    codebook.merge_answers(name, old, into)
                if guideline:
                    project.guideline.of(name).revise(guideline)
        if name is not None and remove:
            codebook.remove(name)
        if save:
            codebook.write(save, is_forced())
        shown = codebook.questions() if name is None or remove else [codebook.get(name)]
    answer(as_json, {"questions": [asdict(one) for one in shown]}, "\n".join(map(_described, shown)))


def _with_words(answers: tuple[str, ...]) -> dict[str, list[str] | None]:
    parsed: dict[str, list[str] | None] = {}
    for name, has_words, words in (one.partition("=") for one in answers):
        if name in parsed:
            raise Problem(f"The answer “{name}” is given twice. List all its words at once.")
        parsed[name] = words.split(",") if has_words else None
    return parsed


def _described(question: Question) -> str:
    lines = [f"{question.name} ({question.about}{', a scale' * question.scale}): {question.wording}"]
    counts = {stored: said for said, stored in _COUNTS.items()}
    for one in question.answers:
        counting = f" (counts as {counts[one.counts_as]})" if one.counts_as not in ("", one.name) else ""
        lines.append(f"  {one.key}  {one.name}{counting}{': ' * bool(one.words)}{', '.join(one.words)}")
    return "\n".join(lines)
