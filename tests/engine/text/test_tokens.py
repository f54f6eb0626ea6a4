import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.language import language
from engine.text.tokens import STOP, tokenise, word_starts


def words(tokens):
    return [tokens.forms[form] for form in tokens.ids]


def test_words_keep_inner_apostrophes_only():
    assert words(tokenise("🌹 'Orla’s well-kept _boys'_ don't")) == [
        "Orla’s",
        "well",
        "kept",
        "boys",
        "don't",
    ]


def test_each_chinese_or_japanese_sign_is_a_word():
    tokens = tokenise("他死了。Orla的ふね")
    assert words(tokens) == ["他", "死", "了", "Orla", "的", "ふ", "ね"]
    assert tokens.pauses.tolist() == [0, 0, STOP, 0, 0, 0, 0]


@given(st.text())
def test_every_word_stands_at_its_offsets(text):
    tokens = tokenise(text)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == words(tokens)


def test_abbreviations_and_initials_end_no_sentence():
    tokens = tokenise("Mr. J. Vey came. “Oh!” said I. Then\nRain")
    assert words(tokens.take(language("en").pauses(tokens) >= STOP)) == ["came", "I", "Then", "Rain"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("de", "Thränen", "Träne"),
        ("de", "todt", "tot"),
        ("en", "shewed", "show"),
        ("en", "Mother's", "mother"),
    ],
)
def test_old_and_inflected_forms_share_a_lemma(code, old, new):
    assert language(code).lemma(old) == language(code).lemma(new)


@given(st.text("aß'’ -.\n😀死"))
def test_word_starts_are_those_of_the_tokens(text):
    assert word_starts(text).tolist() == tokenise(text).starts.tolist()


def test_a_language_without_a_folder_has_a_name():
    assert [language(code).name for code in ("nl", "eo", "und")] == ["Dutch", "eo", "Unknown language"]


def test_forms_that_differ_in_any_two_letters_are_told_apart():
    words = [f"abc{one}e{two}g{three}ij" for one in "aexäж" for two in "abcdefghßя" for three in "abcdefghnz"]
    tokens = tokenise(" ".join(words + words[::-1]))
    assert tokens.forms == words
    assert [tokens.forms[each] for each in tokens.ids] == words + words[::-1]
