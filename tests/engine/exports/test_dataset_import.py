import json
import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as some

from engine.codebook.labels import ASSISTED, LABELS, Label, Remarks
from engine.errors import Problem
from engine.project import Project
from tests.engine.exports.worked import TALE, add_book, exported, marked_tale, propose, spans, write_lines

MINIMAL = {
    "format": 1, "file": "emma.txt", "title": "Emma", "author": "Austen, Jane", "year": 1815,
    "language": "en", "text": "Preface.\n\nEmma Woodhouse met Harriet. Emma smiled.", "story": [10, 50],
    "label": "happy", "labels": [{"annotator": "kim", "label": "happy"}],
    "prediction": {"label": "not happy", "probability": 0.1},
    "names_done": False,
    "cast": [
        {"name": "Emma Woodhouse", "aliases": ["Emma", "Miss Woodhouse"]},
        {"name": "Harriet", "aliases": ["Harriet"]},
    ],
    "mentions": [
        {"start": 10, "end": 24, "character": "Emma Woodhouse", "status": "confirmed", "annotator": "kim"},
        {"start": 29, "end": 36, "character": "Harriet", "status": "proposed"},
    ],
}  # fmt: skip


def standing_decisions(project):
    """Straight from the file, under keys that every project shares."""
    return project.store.db.rows(
        """SELECT kind, hash, subject, uuid, name, value, made_at, decisions.id
           FROM decisions JOIN annotators ON annotators.id = annotator LEFT JOIN texts ON texts.id = text
           WHERE value IS NOT NULL AND state = 'standing' AND kind NOT IN ('present', 'guideline', 'author')
           ORDER BY 1, 2, 3, 4, 8"""
    )


def comparable(line):
    """A mention that several people confirmed names one of them, and each project may pick another."""
    mentions = [mention | {"annotator": "", "how": ""} for mention in line["mentions"]]
    return line | {"record": "", "seal": "", "mentions": mentions}


def work_at_random(project, chance, words):
    for number in range(3):
        novel = add_book(project, TALE + "!" * number, f"{number}.txt", author="Vey, Ann", genre=words)
        propose(project, novel, "Ned")
    for _ in range(25):
        project.people.introduce(chance.choice(["Kim", "Lee", "Zoë"]))
        book = chance.choice(project.novels.all())
        novel, cast, labels, team = book.id, project.cast.of(book.id), project.labels, project.team
        keys = [character.key for character in cast.characters] or ["nobody"]
        name, label = chance.choice(["Orla", "Tam", "Tam Vey", "She"]), chance.choice(LABELS)
        found, some_of = (
            spans(cast.text, name),
            lambda items: chance.sample(items, chance.randint(1, len(items))),
        )
        edit, *arguments = chance.choice([
            *[(labels.set, novel, label)] * 3,
            (labels.set, novel, Label(label, ASSISTED, "random", True, chance.random())),
            (labels.withdraw, novel),
            (labels.remark, novel, Remarks(words, words, "read it")),
            (labels.mark_evidence, novel, *chance.choice(found)),
            (project.guideline.revise, f"{words} {chance.random()}"),
            (project.novels.describe, {novel: {chance.choice(["title", "genre", "licence"]): words}}),
            (project.novels.move_story, novel, chance.choice(found)[0]),
            (project.novels.exclude, [novel], chance.choice([None, words])),
            (project.novels.join, [one.id for one in some_of(project.novels.all())]),
            (project.novels.split, novel),
            (project.authors.assign, ["Vey, Ann"], words),
            (project.endings.mark_ending, novel, chance.choice(found)),
            *[(project.cast.mentions.give, novel, some_of(found), chance.choice(["Orla", "Tam", words]))] * 4,
            (project.cast.mentions.remove, novel, some_of(found)),
            (project.cast.mentions.mark_done, novel, True, some_of(cast.sections)),
            (project.cast.characters.accept, novel, some_of(keys)),
            (project.cast.characters.reject, novel, keys[-1:]),
            (project.cast.characters.merge, novel, keys[:2], keys[0]),
            (partial(project.cast.characters.describe, protagonist=True, note=words), novel, keys[0]),
            (team.require_for_gold, chance.randint(1, 2)),
            (team.reveal, [novel]),
            *[(team.settle, one, one.sides[0]) for one in team.disagreements() if one.sides] * 4,
            *[(project.history.undo,)] * (len(project.history.steps()) > 3),
        ])  # fmt: skip
        try:
            edit(*arguments)
        except Problem:
            continue


@settings(max_examples=20, phases=[Phase.generate])  # A seed does not shrink.
@given(some.integers(0, 10**6), some.text(min_size=1, max_size=12))
def test_export_then_import_is_lossless(seed, words):
    with (
        TemporaryDirectory() as folder,
        Project(Path(folder) / "one.everafter", create=True, annotator="Owner") as one,
        Project(Path(folder) / "two.everafter", create=True, annotator="Noa") as two,
    ):
        for project in (one, two):
            project.store.db.run("PRAGMA synchronous = OFF")
        work_at_random(one, random.Random(seed), words)
        one.people.introduce("Reader")
        lines = exported(one, predictions=False)
        report = two.novels.add([Path(folder) / "out.jsonl"])
        assert (report.refused, report.table_problems, len(report.added)) == ([], [], len(lines))
        assert standing_decisions(two) == standing_decisions(one)
        again = exported(two, "again.jsonl", predictions=False)
        assert list(map(comparable, again)) == list(map(comparable, lines))


def test_a_minimal_line_imports_and_no_prediction_or_proposal_becomes_a_decision(project, tmp_path):
    unlabelled = MINIMAL | {"text": MINIMAL["text"] + " Fin.", "label": None, "labels": []}
    report = project.novels.add([write_lines(tmp_path / "in.jsonl", MINIMAL, unlabelled)])
    assert (len(report.added), report.refused) == (2, [])
    first, second = exported(project)
    same = ("file", "title", "author", "year", "language", "text", "story", "label", "names_done")
    assert [first[name] for name in same] == [MINIMAL[name] for name in same]
    assert [(one["annotator"], one["mode"]) for one in first["labels"]] == [("Kim", "imported")]
    assert [(one["name"], one["aliases"]) for one in first["cast"]] == [
        ("Emma Woodhouse", ["Emma Woodhouse", "Emma", "Miss Woodhouse"])
    ]
    assert [(one["start"], one["end"]) for one in first["mentions"]] == [(10, 24)]
    assert (second["label"], second["labels"]) == (None, [])


def test_a_gold_label_survives_without_single_labels_or_against_them(project, tmp_path):
    split = [{"annotator": "Ann", "label": "happy"}, {"annotator": "Bo", "label": "not happy"}]
    lines = [{"text": "One.", "label": "not happy"}, {"text": "Two.", "label": "happy", "labels": split}]
    project.novels.add([write_lines(tmp_path / "in.jsonl", *lines, {"text": "Three.", "labels": split})])
    assert [line["label"] for line in exported(project)] == ["not happy", "happy", None]


def test_offsets_follow_a_text_into_the_stored_form(project, tmp_path):
    text = "\ufeffGlu\u0308ck.\r\nWind and rain.\r\nZoe\u0308 left Orla."
    mentions = [
        {"start": a, "end": b, "character": text[a:b]}
        for name in ("Orla", "Zoe\u0308")
        for a, b in spans(text, name)
    ]
    project.novels.add(
        [write_lines(tmp_path / "in.jsonl", {"text": text, "mentions": mentions, "names_done": True})]
    )
    [line] = exported(project)
    assert [line["text"][one["start"] : one["end"]] for one in line["mentions"]] == ["Zoë", "Orla"]
    assert line["names_done"]


def test_a_file_that_pandas_saved_again_loses_nothing_and_an_edit_in_it_counts(project, other, tmp_path):
    novel, second = marked_tale(project), marked_tale(project, "two.txt", TALE + "!")
    project.novels.join([second, add_book(project, TALE + "?", "three.txt")])
    project.novels.describe({second: {"year": ""}})
    for labelled in (novel, second):
        project.labels.set(labelled, "happy")
        project.labels.mark_evidence(labelled, 40, 50)
    before = exported(project)
    table = pandas.read_json(tmp_path / "out.jsonl", lines=True)
    table.loc[1, "label"] = "not happy"
    table.to_json(tmp_path / "saved.jsonl", orient="records", lines=True)

    [remark] = other.novels.add([tmp_path / "saved.jsonl"]).table_problems
    assert remark.startswith("saved.jsonl, line 2: It was changed after its export")
    first, edited = exported(other, "again.jsonl")
    assert first["labels"] == before[0]["labels"]
    assert (edited["label"], edited["labels"][0]["label"]) == ("not happy", "happy")
    kept = ("text", "story", "excluded", "volumes", "chapters", "cast", "done", "year")
    assert [edited[name] for name in kept] == [before[1][name] for name in kept]


@pytest.mark.parametrize("with_record", [True, False])
def test_importing_overwrites_nobodys_work(project, other, tmp_path, with_record):
    own = add_book(other)
    other.guideline.revise("Ours.")
    other.novels.describe({own: {"title": "Our title"}})
    other.cast.mentions.give(own, spans(TALE, "Orla")[1:2], "The weeper")
    other.people.introduce("Kim")
    other.labels.set(own, "not happy")
    novel = marked_tale(project)
    project.guideline.revise("Theirs.")
    project.team.require_for_gold(3)
    project.novels.describe({novel: {"title": "Their title"}})
    for name in ("Kim", "Lee"):
        project.people.introduce(name)
        project.labels.set(novel, "happy")
    [line] = exported(project)
    path = write_lines(tmp_path / "in.jsonl", line | {"record": line["record"] * with_record})

    before = standing_decisions(other)
    report = other.novels.add([path])
    assert set(before) < set(after := standing_decisions(other))
    [line] = exported(other, "again.jsonl")
    kim = [(f"Kim ({project.people.find('Kim').uuid[:4]})", "happy")] * with_record
    labels = [(one["annotator"], one["label"]) for one in line["labels"]]
    assert labels == [("Kim", "not happy"), *kim, ("Lee", "happy")]
    assert line["title"] == "Our title"
    assert other.cast.by(own, other.people.find("Noa").id).confirmed.spans() == spans(TALE, "Orla")[1:2]
    assert (other.guideline.current().text, other.labels.needed_for_gold()) == ("Ours.", 1)
    assert report.added == [] and len(report.table_problems) == 2
    other.novels.add([path])
    assert standing_decisions(other) == after
    other.history.undo()
    assert standing_decisions(other) == before


def test_an_import_is_one_undo_step_and_can_be_repeated(project, other, tmp_path):
    project.labels.set(marked_tale(project), "happy"), add_book(project, "Another.")
    exported(project)
    other.novels.add([tmp_path / "out.jsonl"])
    other.history.undo()
    assert other.novels.all() == [] and standing_decisions(other) == []
    other.novels.add([tmp_path / "out.jsonl"])
    assert standing_decisions(other) == standing_decisions(project)


def test_an_old_dataset_does_not_bring_back_a_label_withdrawn_since(project, tmp_path):
    project.labels.set(novel := add_book(project), "happy")
    exported(project)
    project.labels.withdraw(novel)
    project.novels.add([tmp_path / "out.jsonl"])
    assert project.labels.all() == {}


def test_a_dataset_without_texts_attaches_to_ones_own_copy(project, other, tmp_path):
    project.labels.set(novel := marked_tale(project), "happy")
    project.novels.describe({novel: {"title": "The Mill"}})
    [line] = exported(project, texts=False, anonymous=True)
    [(_, cause)] = other.novels.add([tmp_path / "out.jsonl"]).refused
    assert "Add your own copy of tale.txt first" in cause
    add_book(other, file="mine.txt")
    other.novels.add([tmp_path / "out.jsonl"])
    other.team.offers.accept()
    [again] = exported(other, "again.jsonl")
    kept = ("title", "labels", "mentions", "cast", "names_done")
    assert [again[name] for name in kept] == [line[name] for name in kept]


DAMAGE = {
    json.dumps(MINIMAL)[:-30]: "not one whole JSON object",
    "[1, 2]": "not a JSON object",
    '{"text": "\\ud83c"}': "not text in UTF-8",
    '{"title": "No text"}': "no “text”",
    '{"text": ["a"]}': "“text” is not text",
    '{"format": 2, "text": "a"}': "newer version",
    '{"text": "a", "year": "soon"}': "“year” is not a whole number",
    '{"text": "a", "label": "bittersweet"}': "“bittersweet” is not a label",
    '{"text": "a", "story": [0, 9]}': "not in the text",
    '{"text": "abc", "excluded": [[1, 2]]}': "blank line",
    '{"text": "a", "labels": ["happy"]}': "not a list of objects",
    '{"text": "a", "mentions": [{"start": -1, "end": 1, "character": "A"}]}': "not in the text",
    '{"text": "a", "mentions": [{"start": 0, "end": 1}]}': "needs a “character”",
    json.dumps(
        MINIMAL | {"mentions": [MINIMAL["mentions"][0] | {"end": end} for end in (14, 24)]}
    ): "overlap",
}


def test_damaged_lines_are_refused_by_number_and_the_rest_is_imported(project, tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text(
        "\r\n".join([json.dumps(MINIMAL), "", *DAMAGE, '{"text": "The last."}']), "utf-8-sig", newline=""
    )
    report = project.novels.add([path])
    assert [novel.file for novel in project.novels.all()] == ["emma.txt", f"in-{len(DAMAGE) + 3}.txt"]
    for number, ((where, cause), wanted) in enumerate(zip(report.refused, DAMAGE.values(), strict=True), 3):
        assert where == f"in.jsonl, line {number}" and wanted in cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\n", "empty"), ('{"text": "a"}'.encode("utf-16"), "UTF-16"), (b'[{"text": "a"}]', "not JSON Lines")],
)
def test_a_file_that_is_no_json_lines_is_refused_once(project, tmp_path, data, cause):
    (path := tmp_path / "in.jsonl").write_bytes(data)
    [(_, refusal)] = project.novels.add([path]).refused
    assert cause in refusal


def test_a_label_may_be_a_list_of_one(project, tmp_path):
    lines = [{"text": f"Orla wept {count}.", "label": ["happy", "unsure"][:count]} for count in range(3)]
    report = project.novels.add([write_lines(tmp_path / "in.jsonl", *lines)])
    assert project.labels.gold() == {report.added[1]: "happy"} and "several labels" in report.refused[0][1]


def test_a_characters_own_fields_and_kind_come_from_an_edited_line(project, tmp_path):
    book = marked_tale(project)
    project.cast.characters.describe(book, "Orla Quill", fields={"fate": "weds"})
    [line] = exported(project, predictions=False)
    line["cast"][0] |= {"fields": [{"name": "fate", "value": "dies"}], "kind": "animal"}
    with Project(tmp_path / "edited.everafter", create=True) as other:
        [new] = other.novels.add([write_lines(tmp_path / "edited.jsonl", line)]).added
        [edited] = (one for one in other.cast.of(new).characters if one.name == line["cast"][0]["name"])
        assert (edited.fields, edited.kind) == ({"fate": "dies"}, "animal")
