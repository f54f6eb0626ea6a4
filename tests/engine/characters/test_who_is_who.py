from engine.characters.sections import SAMPLE
from engine.characters.who_is_who import who_is_who
from tests.casts import add_cast_novel

EARLY = "It was late when Mr. Vey came in. “Sit down,” said Miss Quill, and she smiled at Mr. Vey.\n\n" * 20
LATE = "“It is spring,” said Miss Quill, and she opened the window of the little room to the air.\n\n" * 12
TEXT = f"CHAPTER I\n\n{EARLY}CHAPTER II\n\n{LATE}"


def test_names_are_found_unasked_and_the_missing_one_is_pointed_out(project):
    novel = add_cast_novel(project, TEXT, aliases=None)
    step = project.history.next_undo()
    found = who_is_who(project, novel)
    vey, quill = found.characters
    assert (vey.name, len(vey.mentions), quill.name, found.missing) == ("Mr. Vey", 40, "Miss Quill", [vey])
    assert (vey.introduction.before, vey.introduction.chapter) == ("It was late when ", "CHAPTER I")
    assert [TEXT[each.start : each.end] for each in vey.last] == ["Mr. Vey"] * 3
    assert (vey.last[-1].start, vey.last[-1].after) == (TEXT.rindex("Mr. Vey"), ".")
    assert vey.words_left == len(TEXT[TEXT.index("CHAPTER II") :].split())
    assert project.history.next_undo() == step

    project.cast.characters.describe(novel, "Miss Quill", protagonist=True)
    assert who_is_who(project, novel).characters[0].name == "Miss Quill"
    project.cast.characters.describe(novel, "Mr. Vey", narrator=True)
    assert who_is_who(project, novel).missing == []


def test_a_sample_for_names_gets_the_whole_novel_but_no_proposals(project):
    novel = add_cast_novel(project, TEXT, aliases=None)
    project.store.state.set(SAMPLE, {project.novels.get(novel).last.hash: [(0, 9)]})
    stamps = project.stamps()
    assert [len(one.mentions) for one in who_is_who(project, novel).characters] == [40, 32]
    assert project.stamps() == stamps


def test_without_name_detection_capitals_serve_beside_the_marked_cast(project):
    early = "Alors Mme Aubain vit que Victor partait. Puis elle parla de Victor avec Félicité.\n\n" * 9
    text = f"CHAPTER I\n\n{early}CHAPTER II\n\n" + "Alors la pauvre Félicité pleura.\n\n" * 12
    novel = add_cast_novel(project, text, aliases=None, language="fr")
    found = who_is_who(project, novel)
    assert found.by_capitals and [one.name for one in found.characters] == ["Félicité", "Victor", "Aubain"]
    assert [one.name for one in found.missing] == ["Victor", "Aubain"]

    first = text.index("Félicité")
    project.cast.mentions.give(novel, [(first, first + 8)], "Félicité Barette")
    found = who_is_who(project, novel)
    assert [one.name for one in found.characters] == ["Félicité Barette", "Victor", "Aubain"]


def test_a_text_without_names(project):
    for code in ("en", "zh"):
        novel = add_cast_novel(project, f"nothing happened in {code}.", code, aliases=None, language=code)
        assert who_is_who(project, novel).characters == []
