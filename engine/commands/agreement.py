from pathlib import Path

import click

from engine.commands.shared import answer, json_option, opened, project_argument, question_option


@click.command()
@project_argument
@question_option
@json_option
def agreement(path: Path, question: str, as_json: bool) -> None:
    """Measure how far the annotators agree, on a question and on names."""
    with opened(path, read_only=True) as project:
        is_tag = project.codebook.get(question) in project.codebook.of_passages()
        found = project.team.tag_agreement(question) if is_tag else project.team.agreement(question=question)
    answer(as_json, found.as_dict(), "\n".join(found.sentences()))
