import pytest

from engine.characters.cast_list import import_cast_list, read_cast_list
from engine.errors import Problem
from tests.casts import add_cast_novel, counts, propose


@pytest.fixture
def read(project, tmp_path):
    def read(novel, table, encoding="utf-8"):
        (tmp_path / "cast.csv").write_text(table, encoding)
        return read_cast_list(tmp_path / "cast.csv", project.novels.get(novel))

    return read


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ('name,aliases,gender,protagonist\nOrla Brontë,"Orla; Lolly",female,yes\n', "utf-8"),
        ("My cast\n\nFigur;Aliase;Geschlecht;Hauptfigur\nOrla Brontë;Orla, Lolly;w;x\n;;;\n", "cp1252"),
        ("Character\tAlias 1\tAlias 2\tSex\tProtagonist\nOrla Brontë\tOrla\tLolly\tF\t1\n", "utf-16"),
        ("NAME,ALIAS,GENDER,PROTAGONIST\nOrla Brontë,Orla,female,\nOrla Brontë,Lolly,,true\n", "utf-8-sig"),
        (
            "title,name,aliases,gender,protagonist\nEmma,Emma,,,\nThe Coin,Orla Brontë,Orla|Lolly,f,1\n",
            "utf-8",
        ),
    ],
)
def test_lists_as_people_save_them(project, novel, read, table, encoding):
    import_cast_list(project, novel, read(novel, table, encoding))
    assert counts(project, novel) == {"Orla Brontë": (7, 0), "Tam Vey": (2, 0), "Dover": (2, 0)}
    orla = project.cast.of(novel).characters[0]
    assert (orla.gender, orla.gender_is_proposed, orla.protagonist) == ("female", False, True)
    project.history.undo()
    assert len(counts(project, novel)) == 4


def test_a_list_can_mark_its_aliases_unless_it_gives_them_to_several(project, read):
    novel = add_cast_novel(project, aliases=None)
    table = "name,aliases\nTam Vey,Tam; I\nOrla,Quill\nThe Beggar,the old man; Quill\nNobody,-\n--,\n"
    for _ in range(2):
        import_cast_list(project, novel, read(novel, table), mark=True)
    assert counts(project, novel) == {
        "Orla": (3, 3),
        "Tam Vey": (2, 2),
        "The Beggar": (2, 2),
        "Nobody": (0, 0),
    }


def test_a_listed_alias_takes_over_its_character_with_all_that_was_decided(project, novel, read):
    project.cast.characters.accept(novel, ["Lolly"])
    project.cast.characters.describe(novel, "Lolly", note="A pet name")
    import_cast_list(project, novel, read(novel, "name,aliases\nOrla Quill,Lolly\n"))
    orla = project.cast.of(novel).get("Orla Quill")
    assert (orla.count, orla.confirmed, orla.note) == (7, 2, "A pet name")


def test_a_list_from_before_detection_sorts_the_proposals(project, read):
    novel = add_cast_novel(project, aliases=None)
    import_cast_list(project, novel, read(novel, "name,aliases\nLaura,Lolly\n"))
    propose(project, novel)
    assert counts(project, novel)["Laura"] == (2, 0)


def test_what_is_not_understood_is_reported(novel, read):
    assert len(read(novel, "name,gender\nOrla,heroine\n,male\n").problems) == 2
    for table, cause in [
        ("who,what\nOrla,Lolly\n", "no column"),
        ("name,aliases\n", "lists 0"),
        ("novel,name\nEmma,Emma\nPersuasion,Anne\n", "several novels"),
    ]:
        with pytest.raises(Problem, match=cause):
            read(novel, table)


def test_a_list_gives_kinds_and_own_fields(project, novel, tmp_path):
    path = tmp_path / "cast.csv"
    path.write_text("Name,Art,Fate,Class,Count\nLolly,Tier,sold,low,7\n", "utf-8")
    import_cast_list(project, novel, read_cast_list(path, project.novels.get(novel), ["class"]))
    lolly = project.cast.of(novel).get("Lolly")
    assert (lolly.kind, lolly.fields) == ("animal", {"Class": "low", "Fate": "sold"})
