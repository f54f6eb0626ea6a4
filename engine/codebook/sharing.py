"""A codebook as a file of its own, to use again in another project. Ready-made questions come in one."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.codebook.questions import ENDING, FIRST_QUESTION, Answer, Question, completed, id_of
from engine.errors import Problem
from engine.readers.decoding import decode
from engine.resources import RESOURCES

if TYPE_CHECKING:
    from engine.project import Project

_LARGEST = 5_000_000  # bytes


@dataclass(frozen=True)
class Entry:
    question: Question
    guideline: str


def ready_made() -> list[Entry]:
    return read_codebook(RESOURCES / "questions.json")


def write_codebook(project: Project, path: Path, force: bool) -> None:
    questions = [
        {
            "id": question.id,
            **question.definition(),
            "answers": [vars(answer) for answer in question.answers],
            "struck": question.struck,
            "guideline": project.guideline.of(question).current().text,
        }
        for question in project.codebook.questions()
    ]
    with project.writing(path, force) as scratch:
        scratch.write_text(json.dumps({"questions": questions}, ensure_ascii=False, indent=2), "utf-8")


def read_codebook(path: Path) -> list[Entry]:
    try:
        if path.stat().st_size > _LARGEST:
            raise Problem("It is larger than 5 MB.")
        return [_entry(one) for one in _field(json.loads(decode(path.read_bytes())), "questions", list)]
    except OSError as error:
        raise Problem(f"{path.name} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path.name} is no codebook, as it is not valid JSON: {error}") from error
    except Problem as problem:
        raise Problem(f"{path.name} is no codebook. {problem}") from problem


def _field(holder: Any, name: str, kind: type, default: Any = None) -> Any:
    value = holder.get(name, default) if isinstance(holder, dict) else None
    if not isinstance(value, kind):
        wanted = {str: "text", list: "a list", bool: "true or false"}[kind]
        raise Problem(f"“{name}” is missing, or is not {wanted}.")
    return value


def _words(holder: Any, name: str) -> tuple[str, ...]:
    words = _field(holder, name, list, [])
    if not all(isinstance(word, str) for word in words):
        raise Problem(f"“{name}” must be a list of words.")
    return tuple(words)


def _entry(stored: Any) -> Entry:
    name = _field(stored, "name", str)
    answers = tuple(
        Answer(
            id_of(_field(one, "id", str, _field(one, "name", str))),
            one["name"],
            _field(one, "key", str, ""),
            _words(one, "words"),
            _field(one, "counts_as", str, ""),
            _words(one, "merged"),
        )
        for one in _field(stored, "answers", list)
    )
    question = Question(
        ENDING if id_of(name) == FIRST_QUESTION.name else id_of(_field(stored, "id", str, name)),
        name,
        _field(stored, "wording", str, ""),
        _field(stored, "about", str),
        answers,
        _field(stored, "scale", bool, False),
        _words(stored, "struck"),
    )
    return Entry(completed(question), _field(stored, "guideline", str, "").strip())


def adopt(project: Project, entries: list[Entry], caption: str) -> list[Question]:
    """Returns the questions taken. One that the project has shaped or answered stays as it is."""
    taken = []
    with project.edit(caption):
        for entry in entries:
            old = project.codebook.find(entry.question) or project.codebook.find(entry.question.name)
            if old is None or _is_untouched(project, old):
                taken.append(project.codebook.save(entry.question))
                if entry.guideline:
                    project.guideline.of(entry.question).revise(entry.guideline)
    return taken


def _is_untouched(project: Project, question: Question) -> bool:
    is_first = question == FIRST_QUESTION and len(project.guideline.versions()) == 1
    return is_first and not project.labels.answers_in_use()
