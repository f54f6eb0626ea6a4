"""Projects for several people, and a way to compare projects."""

import json
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing

from engine.project import Project

LEFT_OPEN = ExitStack()


def for_this_test(path, **options):
    """A project that is closed when the test ends."""
    return LEFT_OPEN.enter_context(Project(path, **options))


def novel(project, number):
    """The id of one of the corpus's novels, which differs between files."""
    return next(book.id for book in project.novels.all() if book.file == f"novel{number:02}.txt")


def label(project, labels):
    for number, given in labels.items():
        project.labels.set(novel(project, number), given)


def labels_of(project):
    """(novel's number, annotator's name) to label."""
    people = project.people.all()
    return {
        (int(project.novels.get(book).file[5:7]), people[who].name): given.label
        for book, labels in project.labels.all().items()
        for who, given in labels.items()
    }


def readings(project):
    """Like `labels_of`, but as a set, with all of an annotator's standing labels."""
    people = project.people.all()
    return {
        (int(project.novels.get(book).file[5:7]), people[who].name, given.label)
        for book, by in project.labels.standing().items()
        for who, labels in by.items()
        for given in labels
    }


def spans_of(project, book, words):
    return [match.span() for match in re.finditer(re.escape(words), project.novels.text(book))]


def handed_to(project, name, novels=None, **options):
    shares = project.team.share_out([name], novels, **options)
    return for_this_test(project.team.hand_out(project.path.parent, shares)[0])


def copy_of(project, name):
    return for_this_test(shutil.copy(project.path, project.path.with_name(f"{name}.everafter")))


def standing(project):
    """Every standing decision, free of the file's own ids and of its notes on where work came from."""
    with closing(sqlite3.connect(project.path)) as db:
        rows = db.execute(
            """SELECT kind, coalesce(hash, ''), subject, uuid, name, value, state FROM decisions
               JOIN annotators ON annotators.id = annotator LEFT JOIN texts ON texts.id = text
               WHERE value IS NOT NULL AND state IN ('standing', 'offered') AND kind != 'came back'"""
        )
        return sorted(rows)


def exported(project, path):
    project.exports.write(path)
    return sorted(map(json.loads, path.read_text("utf-8").splitlines()), key=lambda line: line["file"])
