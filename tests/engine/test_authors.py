import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text.author_spellings import group_spellings

AUTHORS = {
    "Eliot, George": [
        "Eliot, George [pseud.] (1819-1880)",
        "George Eliot",
        "ELIOT, G.",
        "Eliot G.",
        "by George Eliot",
    ],
    "Brontë, Charlotte": ["Bronte, Charlotte, 1816-1855", "Charlotte Bronte\u0308", "C. Bronte"],
    "Brontë, Emily": ["Brontë, Emily (1818–1848)."],
    "Brontë, Anne": ["Brontë, Anne", "anne bronte"],
    "Brontë": ["Brontë", "BRONTE"],
    "Wells, Herbert George": ["Wells, H. G. (Herbert George), 1866-1946", "H.G. Wells", "HG Wells", "Wells"],
    "Doyle, Arthur Conan": [
        "Doyle, Arthur Conan, Sir",
        "Sir Arthur Conan Doyle",
        "A. Conan Doyle",
        "Conan Doyle",
    ],
    "Fouqué, Caroline de la Motte": ["Fouqué, Caroline de la Motte", "La Motte-Fouque, Caroline de"],
    "Fouqué, Friedrich de la Motte": ["Fouqué, Friedrich de la Motte"],
    "Gerstäcker, Friedrich": ["Gerstaecker, Friedrich", "Friedrich Gerstäcker", "Gerstacker, Fr."],
    "Hahn-Hahn, Ida von": ["Hahn-Hahn, Ida Gräfin von (1805-1880)", "Ida Hahn-Hahn"],
    "Gaskell, Elizabeth Cleghorn": ["Mrs. Gaskell", "Gaskell, Elizabeth", "Elizabeth Cleghorn Gaskell"],
    "Linton, Elizabeth Lynn": ["Linton, Eliza Lynn", "Linton, Elizabeth Lynn"],
    "Kurz, Hermann (1813-1873)": ["Kurz, Hermann (1813-1873)", "Kurz, H. (1813-1874)"],
    "Kurz, Hermann (1880-1933)": ["Kurz, Hermann (1880-1933)"],
    "Kurz, Hermann": ["Hermann Kurz", "Kurz, Hermann"],
    "Dumas, Alexandre, fils": ["Alexandre Dumas fils", "Dumas, Alexandre, fils"],
    "Dumas, Alexandre, père": ["Dumas, Alexandre, père"],
    "Graf, Paul": ["Graf, Paul", "Paul Graf"],
    "Graf, Pauline": ["Graf, Pauline"],
    "Ouida": ["Ouida, [pseud.] (1839-1908)", "[Ouida]"],
    "Mrs. Humphry Ward": ["Mrs. Humphry Ward", "MRS WARD"],
    "Boy-Ed, Ida": ["Boy-Ed, Ida.", "Boy-Ed, Ida", "Ida Boy-Ed."],
    "May, Karl": ["May, Karl."],
    "Author 100": ["Author 100"],
    "Author 101": ["Author 101"],
    "Jean Paul": ["Jean Paul"],
    "Rice, James": ["Rice, James"],
    "Walter Besant and James Rice": ["Walter Besant and James Rice"],
    "": ["", " ", "Anonymous", "unknown", "Anonym", "[Anon.]", "?", "N. N."],
}
SHOWN = {spelling: shown for shown, spellings in AUTHORS.items() for spelling in spellings}


@pytest.mark.parametrize("shown", AUTHORS)
def test_spellings_of_one_author(shown):
    groups = group_spellings(SHOWN)
    assert {spelling: groups[spelling] for spelling in AUTHORS[shown]} == dict.fromkeys(AUTHORS[shown], shown)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from(list(SHOWN)), max_size=30))
def test_order_does_not_matter(names):
    assert group_spellings(names) == group_spellings(sorted(names, reverse=True))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.lists(st.sampled_from([*" ,.;()[]-'é小", "Sir", "von", "Jr.", "A", "Vey", "1850-"])).map("".join)
    )
)
def test_any_text_is_given_a_name(names):
    groups = group_spellings(names)
    assert groups.keys() == set(names)
    assert all(shown == shown.strip() for shown in groups.values())
