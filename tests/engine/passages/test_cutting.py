from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from engine.passages.cutting import cut, nudged
from engine.text.language import language
from engine.text.tokens import tokenise


def passages(text, story=None, code="en"):
    story = story or [(0, len(text))]
    return [text[start:end] for start, end in cut(text, story, tokenise(text).within(story), language(code))]


def paragraph(words, sentence=10):
    return " ".join(["“Word", *["word"] * (sentence - 2), "word.”"] * (words // sentence))


def test_whole_paragraphs_are_joined_until_they_hold_a_hundred_words():
    sizes = [40, 50, 30, 100, 250, 90, 20, 60]
    text = "\n\n".join(map(paragraph, sizes))
    assert [len(each.split()) for each in passages(text)] == [120, 100, 250, 110, 60]


def test_a_long_paragraph_is_cut_at_sentence_ends_but_not_after_a_title():
    sentence = "“Then Mr. Vey " + "word " * 26 + "ended.”"
    found = passages(" ".join([sentence] * 9))
    assert found == [" ".join([sentence] * count) for count in (4, 4, 1)]


def test_only_the_story_is_cut_and_no_passage_joins_two_volumes():
    one, other = paragraph(130), paragraph(60)
    text = f"Title page\n\n{one}\n\nThe End\n\nAdvertisement\n\n{other}\n"
    story = [(12, text.index("Advert")), (text.rindex(other), len(text))]
    assert passages(text, story) == [f"{one}\n\nThe End", other]


def test_texts_without_punctuation_spaces_or_words_are_cut_too():
    assert max(len(each.split()) for each in passages("word " * 5000)) <= 1000
    assert [len(each) for each in passages("\n".join(["他死了大家都哭了很久" * 6] * 4), code="zh")] == [
        121,
        121,
    ]
    assert passages("  \n ") == []


@given(st.lists(st.tuples(st.integers(2, 40), st.integers(1, 14)), min_size=1, max_size=12))
def test_passages_hold_every_word_once(shapes):
    text = "\n\n".join(paragraph(length * count, length) for length, count in shapes)
    found = passages(text)
    assert " ".join(found).split() == text.split()
    assert all(len(one.split()) >= 100 and other.startswith("“") for one, other in pairwise(found))


def test_an_edge_moves_by_whole_sentences_with_their_quotation_marks():
    text = "It rained. “Mr. Vey is dead!” She wept.\nAll left."
    start, end = text.index("She"), text.index("\n")
    assert text[nudged(text, "en", start, -1, False) : end] == "“Mr. Vey is dead!” She wept."
    assert text[start : nudged(text, "en", end, 1, True)] == "She wept.\nAll left."
    assert text[: nudged(text, "en", end, -1, True)] == "It rained. “Mr. Vey is dead!”"
    assert nudged(text, "en", 0, -1, False) == 0
