import pytest

from tests.stories import add_text

TEXT = "Sie iſt gluͤcklich gewoꝛden, muͤde. Death-bed, deathbed, death bed of Mar- \ngaret. "
TEXT += "Es war gluͤck-ſelig."


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("ist glücklich geworden", ["iſt gluͤcklich gewoꝛden"]),
        ("gluͤcklich", ["gluͤcklich"]),
        ("glück*", ["gluͤcklich", "gluͤck"]),
        ("mü*", ["muͤde"]),
        ("glückselig", ["gluͤck-ſelig"]),
        ("deathbed", ["Death-bed", "deathbed"]),
        ("death-bed", ["Death-bed", "deathbed", "death bed"]),
        ("of Margaret", ["of Mar- \ngaret"]),
        ("cklich", []),
        ("glu", []),
    ],
)
def test_old_letters_and_hyphens_hide_no_word(project, phrase, found):
    add_text(project, TEXT)
    assert [TEXT[hit.start : hit.end] for hits in project.novels.search(phrase) for hit in hits] == found
