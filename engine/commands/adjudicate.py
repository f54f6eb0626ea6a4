from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.commands.shared import answer, json_option, opened, project_argument
from engine.errors import Problem
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project
    from engine.team.disagreement import Disagreement


@click.command()
@project_argument
@click.option(
    "--take", type=(str, str), metavar="ID NAME", multiple=True, help="Settle as that annotator says."
)
@click.option(
    "--rule", type=(str, str), metavar="ID VALUE", multiple=True, help="Settle with a label or a detail."
)
@click.option("--reason", default="", help="Why, kept with each ruling on a label.")
@click.option("--question", metavar="NAME", help="List only the disagreements on this question.")
@click.option("--accept", is_flag=True, help="Accept every change that colleagues offer and none contests.")
@click.option("--decline", is_flag=True, help="Decline every change that is still offered.")
@click.option("--reveal", is_flag=True, help="Show others' labels also where you have not given yours.")
@click.option("--gold", metavar="N", type=int, help="Set how many agreeing labels make gold.")
@click.option("--unite", type=(str, str), metavar="NAME INTO", help="Count two annotators as one person.")
@click.option("--annotator", metavar="NAME", help="Who is adjudicating, if not you.")
@json_option
def adjudicate(
    path: Path,
    take: tuple[tuple[str, str]],
    rule: tuple[tuple[str, str]],
    reason: str,
    question: str | None,
    accept: bool,
    decline: bool,
    reveal: bool,
    gold: int | None,
    unite: tuple[str, str] | None,
    annotator: str | None,
    as_json: bool,
) -> None:
    """List the open disagreements, and settle them by their IDs."""
    with opened(path, annotator=annotator) as project:
        team = project.team
        if unite:
            team.members.unite(*(_annotator(project, name) for name in unite))
        asked = None if question is None else project.codebook.get(question)

        def waiting() -> list[Disagreement]:
            return [
                each for each in team.disagreements(compare_names=not asked) if asked in (None, each.asked)
            ]

        if reveal:
            hidden = [each for each in waiting() if each.is_hidden]
            for one in project.codebook.questions():
                team.reveal((each.novel for each in hidden if each.asked == one), one)
        if take or rule or gold is not None:
            with project.edit("Adjudicate"):
                if gold is not None:
                    team.require_for_gold(gold)
                for name, person in take:
                    _take_side(project, _find(project, name), person, reason)
                for name, value in rule:
                    team.settle(_find(project, name), value, reason=reason)
        if accept:
            team.offers.accept()
        if decline:
            team.offers.decline(team.offers.all())
        shown, offered = waiting(), [offer.sentence for offer in team.offers.all()]
        listed = [_entry(project, each) for each in shown]
        standing, needed = team.standing(question or ""), project.labels.needed_for_gold()
    result = {"disagreements": listed, "offers": offered, "needed_for_gold": needed, "novels": standing}
    closing = f"{counted(len(listed), 'open disagreement')}; {counted(standing['gold'], 'gold label')}."
    answer(as_json, result, "\n".join([*map(_lines, listed), *offered, closing]))


def _annotator(project: Project, name: str) -> int:
    if (person := project.people.find(name)) is None:
        known = ", ".join(member.name for member in project.team.members.all())
        raise Problem(f"{project.path.name} has no annotator called {name}. Choose from: {known}.")
    return person.id


def _find(project: Project, name: str) -> Disagreement:
    for each in project.team.disagreements() + project.team.disagreements(settled=True):
        if each.id == name:
            return each
    raise Problem(
        f"{project.path.name} has no disagreement {name}. Run the command without options for the list."
    )


def _take_side(project: Project, disagreement: Disagreement, name: str, reason: str) -> None:
    if disagreement.is_hidden:
        raise Problem(f"The labels in {disagreement.id} are hidden. Label that novel first, or add --reveal.")
    numbered = [side for place, side in enumerate(disagreement.sides, 1) if str(place) == name]
    sides = [side for side in disagreement.sides if side.name.casefold() == name.casefold()] or numbered
    if sides[1:]:
        raise Problem(f"{name} has several sides in {disagreement.id}. Give a side's number, from 1.")
    if not sides:
        raise Problem(f"{name} has no side in {disagreement.id}. Name one of those who have.")
    project.team.settle(disagreement, sides[0], reason=reason)


def _entry(project: Project, disagreement: Disagreement) -> dict[str, Any]:
    novel = project.novels.get(disagreement.novel)
    return {
        "id": disagreement.id,
        "topic": disagreement.topic,
        "file": novel.file,
        "title": novel.title,
        "about": disagreement.about,
        "question": disagreement.question,
        "sides": [
            {"annotator": side.name, "says": side.reading, "note": side.note} for side in disagreement.sides
        ],
    }


def _lines(entry: dict[str, Any]) -> str:
    sides = [
        " ".join(f"{side['annotator']}: {side['says']}. {side['note']}".split()) for side in entry["sides"]
    ]
    hidden = ["Hidden until you have labelled it, or add --reveal."]
    return "\n        ".join([f"{entry['id']}  {entry['title']}: {entry['question']}", *(sides or hidden)])
