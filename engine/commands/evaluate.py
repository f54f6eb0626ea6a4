from pathlib import Path

import click

from engine.commands.shared import (
    answer,
    json_option,
    model_option,
    opened,
    project_argument,
    question_option,
    show_progress,
    warn,
)


@click.command()
@project_argument
@question_option
@model_option
@json_option
def evaluate(path: Path, question: str, model: str | None, as_json: bool) -> None:
    """Score a question's model on the project's labels, with each author on one side."""
    from engine.codebook.questions import ENDING

    with opened(path) as project:
        models = project.models.of(question)
        result = (project.endings if models.id == ENDING else models).evaluate(model, show_progress)
    warn(*result["notes"])
    lines = [
        "{}: macro F1 {f1:.2f} ({interval[0]:.2f} to {interval[1]:.2f}), AUC {auc:.2f}, "
        "larger-class baseline {baseline:.2f}, {novels} novels by {authors} authors".format(code, **score)
        for code, score in result["languages"].items()
        if score
    ]
    if len(lines) > 1:
        lines.append("mean: macro F1 {f1:.2f}, AUC {auc:.2f}".format(**result))
    answer(as_json, result, "\n".join(lines) or "There is no score yet.")
