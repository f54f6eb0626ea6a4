import random

import numpy as np
import pytest
from sklearn.metrics import f1_score

from engine.endings.lexicon import built_in, load
from engine.endings.published import PublishedMethod, section_features
from engine.endings.settings import PUBLISHED, Settings
from engine.errors import Problem
from engine.learning.scores import author_folds, author_groups, macro_f1
from engine.project import Project
from tests.stories import add_text, make_story

FILLER = "stone " * 200


def use_lexicon(project, rows, code="en"):
    (file := project.path.with_name("words.tsv")).write_text(rows, "utf-8")
    return project.lexicons.add([file], code)


def test_the_four_features_of_a_dimension():
    segments = np.array([[1.0], [2], [3], [6], [10], [20]])
    assert section_features(segments, 4).tolist() == [15, 20, 3 - 15, 4.5 - 15]


def test_the_built_in_lexicons_give_the_studys_44_features(stocked):
    story = stocked.endings.analyses.story(stocked.novels.all()[0].id)
    assert PublishedMethod(Settings()).features(story).shape == (44,)
    for code, old_spelling in (("en", "surprize"), ("de", "Thräne")):
        lexicon = load(built_in(code))
        assert len(lexicon.values) >= 3000 and lexicon.rows([old_spelling])[0] >= 0


def test_negation_reaches_to_the_next_punctuation_mark(project):
    use_lexicon(project, "word\tpolarity\nglad\t1\n")
    story = project.endings.analyses.story(
        add_text(project, f"not very glad nor glad, glad {FILLER} never. Glad")
    )
    assert story.negated.tolist() == [True, True, False, False]
    assert story.segments(2).tolist() == [[0.0], [1.0]]
    assert story.segments(2, negation=False).tolist() == [[1.0], [1.0]]


def test_case_and_sharp_s_do_not_hide_a_lexicon_word(project):
    novel = add_text(project, f"GLÜCK, Glu\u0308ck, süße {FILLER}", language="de")
    report = use_lexicon(project, "word\tjoy\nGlück\t1\nSüße\t1\n", "de")
    assert len(project.endings.analyses.story(novel).covered[0]) == 3
    assert report.coverage == 3 / 203 and report.warning is None
    assert "hardly any" in use_lexicon(project, "word\tjoy\nbonheur\t1\n", "de").warning


def test_the_model_says_why_it_has_no_suggestion_and_a_lexicon_opens_a_language(labelled):
    short, french = (
        add_text(labelled, "Orla wept. " * 20),
        add_text(labelled, "Quelle joie! " * 150, language="fr"),
    )
    labelled.endings.train(PUBLISHED)
    assert not {short, french} & labelled.endings.predictions(PUBLISHED).keys()
    assert "too short" in labelled.endings.why_no_prediction(short)
    assert "too little text" in labelled.endings.why_no_prediction(french)
    labelled.labels.set(french, "happy")
    use_lexicon(labelled, "word\tpolarity\njoie\t1\n", "fr")
    result = labelled.endings.evaluate(PUBLISHED)
    assert result["languages"]["fr"] is None and result["f1"] == result["languages"]["en"]["f1"]


@pytest.mark.parametrize("model", ["published", "default"])
def test_few_or_one_sided_labels_give_no_made_up_score(stocked, model):
    novels = [novel.id for novel in stocked.novels.all()]
    for novel in novels[0:12:2]:
        stocked.labels.set(novel, "happy")
    for change in (lambda: None, lambda: stocked.labels.set(novels[1], "not happy"), stocked.history.undo):
        change()
        result = stocked.endings.evaluate(model)
        assert result["f1"] is None and "Too few labels" in result["notes"][0]


def test_unsure_and_excluded_novels_never_train(labelled):
    first, second = (novel.id for novel in labelled.novels.all()[:2])
    labelled.labels.set(first, "unsure")
    labelled.novels.exclude([second], "a fragment")
    result = labelled.endings.evaluate(PUBLISHED)
    assert result["novels"] == 22 and result["f1"] > 0.9 > result["baseline"]
    assert labelled.endings.predictions(PUBLISHED)[first] > 0.5


@pytest.mark.parametrize("model", ["published", "default"])
def test_a_labelled_novels_prediction_does_not_depend_on_its_label(labelled, model):
    novel, predicted = labelled.novels.all()[0].id, []
    for label in ("happy", "not happy"):
        labelled.labels.set(novel, label)
        labelled.endings.train(model)
        predicted.append(labelled.endings.predictions(model)[novel])
    assert predicted[0] == predicted[1]


def test_a_model_is_stored_with_its_labels_and_settings_and_goes_out_of_date(labelled):
    labelled.endings.configure(Settings(PUBLISHED, c=2))
    labelled.endings.train()
    with Project(labelled.path) as reopened:
        endings = reopened.endings
        assert endings.predictions() == labelled.endings.predictions() and len(endings.predictions()) == 24
        [stored] = reopened.store.models.all("ending")
        assert (stored.info["labels"], stored.info["settings"]["c"]) == (24, 2)
        assert reopened.models.of().is_trained(endings.tasks()[0], scored=True)
        reopened.labels.withdraw(reopened.novels.all()[0].id)
        assert not reopened.models.of().is_trained(endings.tasks()[0], scored=False)


def test_moving_the_storys_end_changes_the_prediction(labelled):
    chance = random.Random(3)
    story = make_story(chance, True)
    novel = add_text(labelled, story + make_story(chance, False)[-1500:])
    labelled.endings.train(PUBLISHED)
    assert labelled.endings.predictions(PUBLISHED)[novel] < 0.5
    labelled.novels.move_story(novel, end=len(story))
    labelled.endings.train(PUBLISHED)
    assert labelled.endings.predictions(PUBLISHED)[novel] > 0.5


def test_folds_keep_authors_and_editions_on_one_side(stocked):
    first = stocked.novels.all()[0]
    add_text(stocked, stocked.novels.text(first.id).upper(), "anonymous reprint.txt")
    folds = author_folds(author_groups(stocked.novels.all())).tolist()
    assert folds[-1] == folds[0]
    assert [len(set(folds[at : at + 3])) for at in range(0, 24, 3)] == [1] * 8 and len(set(folds)) == 8


def test_macro_f1_agrees_with_scikit_learn():
    for happy, predicted in np.random.default_rng(0).random((20, 2, 30)) < 0.6:
        assert macro_f1(happy, predicted) == pytest.approx(f1_score(happy, predicted, average="macro"))


def test_impossible_settings_are_refused():
    with pytest.raises(Problem, match="main section"):
        Settings(segments=50, main_segments=71)
