import pytest

from engine.codebook.labels import ASSISTED, HAPPY
from engine.endings.settings import Settings
from engine.errors import Problem
from gui.pages.review.explanation import Explanation


@pytest.fixture
def desk(stocked, open_window):
    stocked.endings.train()
    page = open_window(stocked.path, "Review").workspace.page("Review")
    return page, page.findChild(Explanation)


def links(side):
    """Those into the text, without the ones that strike a word out."""
    return [(str(place), link.text) for place, link in enumerate(side.links) if "×" not in link.text]


def explained(qtbot, explanation):
    qtbot.waitUntil(lambda: explanation.isVisible() and explanation.is_idle(), timeout=60_000)


def test_each_reason_is_a_link_into_the_text(desk, qtbot):
    page, explanation = desk
    page.session.perform(lambda: page.project.review.set_mode(ASSISTED))
    explained(qtbot, explanation)
    for side in explanation.sides.values():
        assert len(links(side)) >= 2
        for link, text in links(side):
            side.linkActivated.emit(link)
            start, end = page.pane.reader.selection()
            assert text.strip("“…”") in " ".join(page.pane.reader.text[start:end].split())

    page.verdicts[HAPPY].click()
    assert not explanation.isVisible()
    explained(qtbot, explanation)
    strongest = page.project.insights.explain(page.novel.id).words[0]
    assert strongest.text in [text for _, text in links(explanation.sides[strongest.log_odds > 0])]

    assert f"({strongest.meaning})" in explanation.sides[strongest.log_odds > 0].text()

    page.session.perform(lambda: page.project.review.set_mode("blind"))
    assert not explanation.isVisible()


def test_blind_mode_explains_nothing_before_the_label(desk):
    page, explanation = desk
    explanation.show_for(page.novel, page.question, "happy")
    assert explanation.is_idle()
    assert explanation.isHidden()
    with pytest.raises(Problem, match="blind mode"):
        page.project.insights.explain(page.novel.id)


def test_the_reasons_are_those_of_the_suggestion_on_show(labelled):
    labelled.endings.train()
    for novel, probability in list(labelled.endings.predictions().items())[:3]:
        assert labelled.insights.explain(novel).probability == pytest.approx(probability)


def test_the_published_method_says_that_it_has_no_passages(labelled):
    labelled.endings.configure(Settings("published"))
    with pytest.raises(Problem, match="cannot point to passages"):
        labelled.insights.explain(labelled.novels.all()[0].id)
