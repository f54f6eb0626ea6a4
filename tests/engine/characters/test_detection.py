import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.characters.detection import find_characters
from engine.characters.detection.lexicon import lexicon
from engine.characters.detection.names import likeness, parse_name
from engine.errors import Problem


def detect(text, language="en", story=None):
    return find_characters(text, [(0, len(text))] if story is None else story, language)


def cast_of(text, language="en", story=None):
    """Each definitive name with the spellings of its mentions."""
    found = detect(text, language, story)
    cast = {character.name: set() for character in found.characters}
    for start, end, owner in zip(found.starts, found.ends, found.owners, strict=True):
        cast[found.characters[owner].name].add(" ".join(text[start:end].split()))
    return cast


def test_titles_given_names_and_surnames_are_grouped_and_a_family_kept_apart():
    text = (
        "It was late when Harriet Ashdown came home. Her father, Mr. Ashdown, was asleep, and Mrs. Ashdown "
        'sat by the fire.\n\n"You are wet, Miss Ashdown," said the maid.\n\nHarriet laughed, and shook her '
        "cloak. The Ashdowns kept early hours, and Harriet's candle was the last."
    )
    assert cast_of(text) == {
        "Harriet Ashdown": {"Harriet Ashdown", "Miss Ashdown", "Harriet"},
        "Mr. Ashdown": {"Mr. Ashdown"},
        "Mrs. Ashdown": {"Mrs. Ashdown"},
        "the Ashdowns": {"Ashdowns"},
    }
    genders = [(character.name, character.gender) for character in detect(text).characters]
    assert genders[0] == ("Harriet Ashdown", "female")
    assert ("Mr. Ashdown", "male") in genders


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Elizabeth Crale", "Lizzy"),
        ("Thomas Crale", "Tom Crale"),
        ("Thomas Crale", "T. Crale"),
        ("Thomas Crale", "THOMAS CRALE"),
        ("Thomas Crale", "Thomas\nCrale"),
        ("Mr. Crale", "Mr Crale"),
        ("Doctor Crale", "Dr. Crale"),
        ("Mr. Crale", "Mr.\nCrale"),
        ("Madame de Crale", "Mme. de Crale"),
        ("Sir Thomas Crale", "Sir Thomas"),
        ("Lord Crale", "Earl of Crale"),
        ("Captain O'Crale", "O’Crale"),
    ],
)
def test_two_spellings_of_one_person(first, second):
    text = (
        f'At noon {first} came in.\n\n"It rains," said {first}.\n\nAll were silent.\n\n"Go," said {second}.'
    )
    assert list(cast_of(text).values()) == [{first, " ".join(second.split())}]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Mrs. Crale", "Miss Crale"),
        ("John Crale", "Mrs. John Crale"),
        ("John Crale", "Henry Crale"),
        ("John Crale", "John Dunnock"),
        ("Sir Thomas Crale", "Lady Crale"),
        ("Sir Thomas Crale", "Tom Crale"),
        ("Mrs. John Crale", "Mrs. Henry Crale"),
    ],
)
def test_two_people(first, second):
    text = f'At noon {first} and {second} came in.\n\n"It rains," said {first}.\n\n"Go," said {second}.'
    assert sorted(cast_of(text).values(), key=min) == sorted([{first}, {second}], key=min)


def test_places_ships_months_nations_and_cries_are_nobody():
    text = (
        'In March the Petrel sailed from Bristol for Jamaica. "Aha! Good God!" cried Orla, who had lodged in '
        "Baker Street since Christmas. She spoke French to an Englishman on board the Petrel, and on Monday "
        "wrote to Harbury Park. Will you believe it? Poor Orla had never been at Harbury."
    )
    assert cast_of(text) == {"Orla": {"Orla"}}


def test_a_shared_name_goes_to_whoever_is_in_the_scene():
    filler = "The rain went on and nobody came to the door that day. " * 200
    scene = "At dawn John {0} rode out. The mare shied, and John {0} swore. It was late when John slept.\n\n"
    text = scene.format("Crale") * 2 + filler + scene.format("Dunnock") * 2 + filler
    found = detect(text)
    bare = [n for n, (a, b) in enumerate(zip(found.starts, found.ends, strict=True)) if text[a:b] == "John"]
    assert [found.characters[found.owners[n]].name for n in bare] == ["John Crale"] * 2 + ["John Dunnock"] * 2


def test_a_shared_name_among_both_its_bearers_is_doubtful():
    text = "At noon John Crale met John Dunnock. Then John Dunnock greeted John Crale. It was John who left."
    assert detect(text).doubtful.tolist() == [False, False, False, False, True]


@pytest.mark.parametrize("clause", ["Da führte Johannes Velka hinaus.", "Er wußte, daß Johannes Velka sah."])
def test_a_subject_and_its_object_are_not_one_name(clause):
    text = "»Ja«, sagte Johannes. »Nein«, sagte Velka. " * 12 + clause
    assert cast_of(text, "de") == {"Johannes": {"Johannes"}, "Velka": {"Velka"}}


def test_a_surname_is_not_the_genitive_of_a_rare_given_name():
    text = "»Ja«, sagte Herr Roberts. Da lachte Roberts. " * 9 + "Am Abend kam Robert."
    assert cast_of(text, "de")["Herr Roberts"] == {"Herr Roberts", "Roberts"}


def test_the_pronoun_after_a_call_is_the_speakers():
    text = '"Come here, Velka," he said.\n\n' * 8 + "At last Velka came.\n\n" * 3
    assert [(one.name, one.gender) for one in detect(text).characters] == [("Velka", "")]


def test_a_pet_name_made_from_a_surname():
    text = '"Come in, Dunn."\n\n"I will," said Mr. Dunnock, and Dunnock sat down.\n\nNobody spoke.\n\n' * 8
    assert cast_of(text) == {"Mr. Dunnock": {"Mr. Dunnock", "Dunnock", "Dunn"}}


def test_a_lady_keeps_the_title_by_which_she_is_known():
    text = 'At noon Lady Harriet came in. "Go," said Lady Harriet.\n\n' * 3 + '"I will, Harriet."'
    assert list(cast_of(text)) == ["Lady Harriet"]


def test_german_case_endings_particles_and_common_nouns():
    text = (
        "Am Abend kam Marie von Halden in den Garten. »Der Wein ist sauer«, sagte Herr von Halden und gab "
        "Marie Brot. Mariens Hand zitterte. Da sah Marie Karl an, und Karls Mut sank. Die Gräfin Rabenau "
        "schrieb im Mai aus Berlin, voll Liebeständeleien. Uebrigens sprach die Marie nie von Karl."
    )
    assert cast_of(text, "de") == {
        "Marie von Halden": {"Marie von Halden", "Marie", "Mariens"},
        "Karl": {"Karl", "Karls"},
        "Herr von Halden": {"Herr von Halden"},
        "Gräfin Rabenau": {"Gräfin Rabenau"},
    }


def test_a_german_noun_is_a_name_where_the_novel_uses_it_as_one():
    text = (
        "Da kam Herr Stein. »Nein«, sagte Stein. Man grüßte Herrn Stein. »Ja«, rief Stein und hob den Stein."
    )
    found = detect(text, "de")
    assert [character.name for character in found.characters] == ["Herr Stein"]
    assert len(found.starts) == 4


def test_a_letter_that_speaks_is_a_name():
    text = "Am Morgen erwachte Josef K. in seinem Bett. " + "»Nein«, sagte K. und ging hinaus. " * 6
    assert cast_of(text, "de") == {"Josef K": {"Josef K", "K"}}


def test_a_title_that_is_used_as_a_name():
    text = 'The door opened. "Off with you," said the Duchess, and the cook fled.\n\n' * 3
    assert cast_of(text) == {"the Duchess": {"Duchess"}}


def test_a_title_outweighs_the_list_of_given_names():
    text = "At noon Mr. Evelyn Crale came in. They told Evelyn the news, and he sat down."
    assert [(one.name, one.gender) for one in detect(text).characters] == [("Evelyn Crale", "male")]


def test_only_the_story_is_read():
    text = "Printed by Mr. Crale.\n\nIt was Harriet who came.\n\nSold by Mr. Dunnock."
    assert cast_of(text, story=[(23, 47)]) == {"Harriet": {"Harriet"}}
    assert cast_of(text, story=[]) == {}


@pytest.mark.parametrize("text", ["", " \n", "…!", "the", "Mr."])
def test_a_text_without_names(text):
    assert cast_of(text) == cast_of(text, "de") == {}


@pytest.mark.parametrize("language", ["fr", "", "../en"])
def test_a_language_without_names_data(language):
    with pytest.raises(Problem, match="cannot propose names"):
        detect("Marie est là.", language)


def test_parsing_and_likeness():
    name = parse_name("Frau Doktor Anna von Halden", lexicon("de"))
    assert (name.title_word, name.words) == ("frau", ("anna", "halden"))
    assert parse_name("Miss King", lexicon("en")).words == ("king",)
    assert likeness("peggy", "margaret", lexicon("en")) == 1
    assert likeness("julia", "julian", lexicon("en")) == 0


WORDS = "Mr. Mrs. Miss Sir Lord Herr Frau von de of the die A. I Tom Tom's Karls Anna Crale Crales CRALE"
PIECES = [*WORDS.split(), "İlse", "😀", "said", "St.", "Winnie-the-", "-a-", ",", ".", '"', "-", "\n", "\n\n"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["en", "de"]), st.integers(0, 200))
def test_proposals_are_well_formed(pieces, language, cut):
    text = " ".join(pieces)
    story = [(0, min(cut, len(text))), (min(cut + 5, len(text)), len(text))]
    found = detect(text, language, story)
    assert (found.starts < found.ends).all() and (found.ends[:-1] <= found.starts[1:]).all()
    for start, end in zip(found.starts, found.ends, strict=True):
        assert any(first <= start and end <= last for first, last in story)
    counts = np.bincount(found.owners, minlength=len(found.characters))
    assert counts.all() and (np.diff(counts) <= 0).all()
    assert len({character.name.casefold() for character in found.characters}) == len(found.characters)


@pytest.mark.parametrize(
    ("language", "text", "family"),
    [
        ("en", "At noon Mr. Crale came. “Go,” said Crale, and the Crale family went. ", "the Crales"),
        ("de", "Da kam Herr Halden. »Nein«, sagte Halden, und die Familie Halden ging. ", "die Haldens"),
    ],
)
def test_a_family_is_a_group_and_not_its_head(language, text, family):
    found = detect(text * 3, language)
    assert [one.kind for one in found.characters] == ["person", "group"] and found.characters[
        1
    ].name == family


def test_a_surname_that_mostly_means_the_family_is_one_man_only_where_he_speaks_or_is_called():
    text = "At noon Mr. Crale came. He was a Crale, and every Crale was proud. " * 4
    text += "She had the Crale chin. “Go,” said Crale. “No, Crale,” she cried, and old Crale went."
    found = detect(text)
    kinds = [found.characters[owner].kind for owner in found.owners[-4:]]
    assert kinds == ["group", "person", "person", "person"]


def test_a_relative_is_no_part_of_the_name_of_the_one_whose_relative_she_is():
    text = "Da kam Frau Halden. »Nein«, sagte Frau Halden. " * 4 + "Es war die Tochter Frau Haldens."
    assert cast_of(text, "de") == {"Frau Halden": {"Frau Halden", "Frau Haldens"}}


def test_a_place_that_is_called_after_somebody_is_not_they():
    text = "“Yes,” said Lincoln. " * 4 + "He went to Lincoln's Inn, and then to Lincoln's house."
    assert [text[end : end + 8] for end in detect(text).ends[4:]] == ["'s house"]


def test_a_cousin_is_not_the_head_of_the_family():
    text = "Da kam Herr Halden. »Nein«, sagte Herr Halden.\n\nAm Abend ritt Vetter Halden aus.\n\n" * 4
    assert set(cast_of(text, "de")) == {"Herr Halden", "Vetter Halden"}


def test_a_surname_stays_with_the_given_name_of_one_who_has_it():
    text = (
        "»Ja«, sagte Velka. »Nein«, sagte Herr von Rabenau. Da ging Rabenau. " * 12
        + "Velka von Rabenau schwieg. Da sah Velka Rabenau auf."
    )
    assert "Velka Rabenau" in cast_of(text, "de")["Velka von Rabenau"]


def test_german_names_without_a_title_and_allusions():
    text = (
        "Am Morgen trat Hellbach ins Zimmer und las Shakespeare. Hellbachs Bücher lagen auf dem Fensterbrett."
    )
    assert [(one.name, one.kind) for one in detect(text, "de").characters] == [
        ("Hellbach", "person"),
        ("Shakespeare", "allusion"),
    ]


def test_german_names_that_take_an_article():
    text = "»Ja«, sagte die Vroni. Der alte Meier und der Müllerhannes putzten die Bratpfanne des Meiers."
    assert {"Vroni", "Meier", "Müllerhannes"} == set(cast_of(text, "de"))
