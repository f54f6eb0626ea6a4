"""From the hand-out to the export, in the Python API and on the command line."""

import json
from itertools import permutations

import pytest

from engine.project import Project
from tests.teamwork import copy_of, exported, label, labels_of, novel, spans_of, standing


def number_of(project, book):
    return int(project.novels.get(book).file[5:7])


def truth(number):
    return "not happy" if number % 2 else "happy"


def test_three_annotators_disagree_merge_in_any_order_adjudicate_and_export(stocked, tmp_path):
    shares = stocked.team.share_out(["Ann", "Bo", "Cy"], overlap=0.25)
    files = stocked.team.hand_out(tmp_path / "out", shares)
    first, second, third = (number_of(stocked, book) for book in shares.common[:3])
    departures = [{first: truth(first + 1)}, {second: truth(second + 1), third: "unsure"}, {}]
    for file, own, name in zip(files, departures, ["Tam", "Tam", "Thomas"], strict=True):
        with Project(file) as colleague:
            numbers = [number_of(colleague, book.id) for book in colleague.novels.all()]
            assert len(numbers) == 12
            label(colleague, {number: truth(number) for number in numbers} | own)
            book = novel(colleague, first)
            colleague.cast.mentions.give(book, spans_of(colleague, book, "Tam")[:2], name)

    results = []
    for at, order in enumerate(permutations(files)):
        with copy_of(stocked, f"order {at}") as merged:
            for file in order:
                merged.team.merge(file)
            gold = {number_of(merged, book): given for book, given in merged.labels.gold().items()}
            results.append((standing(merged), gold, merged.team.agreement().as_dict()))
    assert all(result == results[0] for result in results)
    _, gold, agreement = results[0]
    assert gold == {number: truth(number) for number in range(24) if number not in (first, second)}
    assert agreement["with_unsure"]["novels"] == 6
    assert agreement["with_unsure"]["raw"]["value"] == pytest.approx(2 / 3)

    for file in files:
        stocked.team.merge(file)
    singles, lines = labels_of(stocked), exported(stocked, tmp_path / "before.jsonl")
    assert [number for number, line in enumerate(lines) if line["label"] is None] == sorted([first, second])
    assert lines[first]["mentions"] == []

    stocked.team.reveal(each.novel for each in stocked.team.disagreements())
    assert [each.topic for each in stocked.team.disagreements()] == ["ending", "ending", "names"]
    for question in stocked.team.disagreements():
        stocked.team.settle(question, next(side for side in question.sides if side.name == "Cy"))
    assert not stocked.team.disagreements()
    assert labels_of(stocked) == singles
    stocked.visibility.finish()
    assert stocked.team.agreement().as_dict() == agreement
    lines = exported(stocked, tmp_path / "after.jsonl")
    assert [line["label"] for line in lines] == [truth(number) for number in range(24)]
    given = {each["annotator"]: each["label"] for each in lines[first]["labels"]}
    assert given == {"Ann": truth(first + 1), "Bo": truth(first), "Cy": truth(first)}
    assert [mention["character"] for mention in lines[first]["mentions"]] == ["Thomas", "Thomas"]


def test_the_same_on_the_command_line(stocked, everafter, tmp_path):
    def answer(*arguments):
        result = everafter(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    home = stocked.path
    assert "needs two annotators" in everafter("handout", home, tmp_path / "out", "--overlap", 50).output
    handed = answer("handout", home, tmp_path / "out", "--to", "Ann", "--to", "Bo", "--overlap", 25)
    for entry, given in zip(handed["files"], ["happy", "not happy"], strict=True):
        table = tmp_path / "labels.csv"
        table.write_text("\n".join(["file,label", *(f"{file},{given}" for file in entry["novels"])]), "utf-8")
        answer("labels", entry["file"], table)
        assert "Nothing was merged yet" in everafter("merge", home, entry["file"], "--preview").output
        assert answer("merge", home, entry["file"])["contributions"][0]["summary"] == "15 new labels"
    assert "nothing new" in everafter("merge", home, entry["file"]).output
    assert answer("agreement", home)["with_unsure"]["pairs"][0]["raw"]["value"] == 0
    assert "Ann and Bo, with unsure, on 6 novels" in everafter("agreement", home).output

    one, other, *_ = answer("adjudicate", home)["disagreements"]
    assert one["sides"] == []
    assert "are hidden" in everafter("adjudicate", home, "--take", one["id"], "Bo").output
    assert "no disagreement" in everafter("adjudicate", home, "--rule", "x", "happy").output
    left = answer(
        "adjudicate", home, "--reveal", "--take", one["id"], "bo", "--rule", other["id"], "happy", "--gold", 2
    )
    assert (len(left["disagreements"]), left["novels"]["gold"], left["needed_for_gold"]) == (4, 2, 2)
    assert "Ann: Happy." in everafter("adjudicate", home).output
    assert answer("adjudicate", home, "--unite", "Ann", "Bo")["novels"]["disputed"] >= 4


def test_the_command_line_says_what_it_assumed_of_a_copy_and_fails_in_one_line(stocked, everafter):
    with copy_of(stocked, "copy") as copy:
        label(stocked, {0: "happy"})
        label(copy, {0: "unsure"})
    assert 'merge with --apart "Kim"' in everafter("merge", stocked.path, copy.path, "--preview").stderr
    assert everafter("merge", stocked.path, copy.path, "--same", "Kim").stderr == ""
    assert stocked.labels.contested() == {novel(stocked, 0)}
    refused = everafter("merge", stocked.path, stocked.path)
    assert (refused.exit_code, len(refused.stderr.splitlines())) == (1, 1)
