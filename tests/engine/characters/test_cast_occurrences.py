import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.characters.network import network
from engine.characters.occurrences import moved_edge, occurrences
from engine.characters.quotations import quotations
from tests.casts import TEXT, add_cast_novel, span


def test_a_phrase_is_found_as_whole_words_across_lines_and_at_a_sentence_start(project, novel):
    cast = project.cast.of(novel)
    assert occurrences(cast, "the old man").spans == [span("The old man"), span("the old man")]
    assert occurrences(cast, "The old man").spans == [span("The old man"), span("the old man")]
    assert occurrences(cast, "Tam Vey").spans == [span("Tam\nVey")]
    assert occurrences(cast, "the old man", parts=cast.sections[1:]).spans == [span("the old man")]
    assert occurrences(cast, "Orl").spans == occurrences(cast, "Coin").spans == []
    assert occurrences(cast, "Coin", match_case=False).spans == [span("coin")]
    assert occurrences(cast, "(.*").spans == []


def test_the_narrators_i_is_outside_quotation_marks_and_headings(project, novel):
    found = occurrences(project.cast.of(novel), "I", outside_quotes=True)
    assert [TEXT[start : end + 4] for start, end in found.spans] == ["I saw", "I bel"]
    assert found.quoted == 1


def test_marking_everywhere_respects_decisions_and_longer_mentions(project, novel):
    project.cast.mentions.give(novel, [span("Orla", 0)], "Lolly")
    project.cast.mentions.remove(novel, [span("Orla", 1)])
    cast = project.cast.of(novel)
    found = occurrences(cast, "Orla", "Orla Quill")
    assert (found.spans, found.decided) == ([span("Orla", 2)], 2)
    assert occurrences(cast, "Orla", "Lolly").own == 1
    assert len(occurrences(cast, "Orla", "Orla Quill", overrule=True).spans) == 3
    found = occurrences(cast, "Quill", "Lolly", overrule=True)
    assert (found.spans, found.in_longer) == ([span("Quill", 1)], 1)


@pytest.mark.parametrize("marks", ["“”", '""', "„“", "»«", "«»", "‘’", "''", "`´"])
def test_quotations_in_each_style(marks):
    text = (
        "{0}I don’t know the boys’ names,{1} said I. It’s Tam's.\n\n{0}Go on\n\n{0}Stop!{1} I said.".format(
            *marks
        )
    )
    quoted = [text[start + 1 : end].rstrip(marks[1]) for start, end in quotations(text)]
    assert quoted == ["I don’t know the boys’ names,", "Go on", "Stop!"]


def test_an_edge_moves_by_words_and_never_past_the_other():
    text = "said old Mr. Vey, and"
    moves = [(0, -1), (0, 1), (1, -1), (1, 1)]
    moved = [text[slice(*moved_edge(text, (9, 16), *move))] for move in moves]
    assert moved == ["old Mr. Vey", "Vey", "Mr", "Mr. Vey, and"]
    assert moved_edge(text, (13, 16), 0, 1) == (13, 16)


def test_the_network_counts_confirmed_mentions_within_a_chapter(project, novel):
    assert network(project.cast.of(novel)).edges == {}
    project.cast.characters.accept(novel, ["Orla Quill", "Lolly"])
    found = network(project.cast.of(novel), 3)
    assert list(found.graph().edges(data="weight")) == [("Orla Quill", "Lolly", 1)]
    assert found.passages(1, 0) == [span("Lolly wrote to Orla")]
    assert network(project.cast.of(novel), 1000).edges == {(0, 1): 2}


def test_meetings_that_overlap_are_one_passage(project):
    novel = add_cast_novel(
        project, "Orla saw Tam and Tam saw Orla.", aliases={"Orla": ["Orla"], "Tam": ["Tam"]}
    )
    found = network(project.cast.of(novel), include_proposed=True)
    assert (found.edges, found.passages(0, 1)) == ({(0, 1): 3}, [(0, 29)])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.sampled_from(["Orla", "Tam", "Lolly", "and"]), min_size=1, max_size=30), st.integers(1, 9))
def test_the_network_equals_a_plain_count(project, words, window):
    aliases = {name: [name] for name in ("Orla", "Tam", "Lolly")}
    novel = add_cast_novel(project, " ".join(words), aliases=aliases)
    expected = {}
    for at, word in enumerate(words):
        for other in set(words[max(at - window, 0) : at]) - {word, "and"} if word != "and" else []:
            expected[frozenset([word, other])] = expected.get(frozenset([word, other]), 0) + 1
    graph = network(project.cast.of(novel), window, include_proposed=True).graph()
    assert {frozenset(pair): weight for *pair, weight in graph.edges(data="weight")} == expected


def test_centrality_for_a_range_of_chapters(project):
    text = "CHAPTER I\n\nOrla saw Tam. So it went. Tam saw Lolly.\n\nCHAPTER II\n\nOrla saw Lolly."
    aliases = {name: [name] for name in ("Orla", "Tam", "Lolly")}
    cast = project.cast.of(add_cast_novel(project, text, aliases=aliases))

    def measured(chapters):
        found = network(cast, 2, True, chapters).centralities()
        return {one.character.name: (one.degree, one.betweenness, round(one.eigenvector, 3)) for one in found}

    assert measured(cast.sections[:1]) == {"Tam": (2, 1, 1), "Orla": (1, 0, 0.707), "Lolly": (1, 0, 0.707)}
    assert measured(cast.sections[1:]) == {"Orla": (1, 0, 1), "Lolly": (1, 0, 1)}
    assert set(measured(None).values()) == {(2, 0, 1)}
    assert measured([]) == {}
