import pytest

from engine.endings.lexicon import load, read_source
from engine.errors import Problem
from engine.readers.lexicon_files import Lexicon, read_lexicon
from tests.engine.readers.workbooks import workbook

NRC = (
    "anger",
    "anticipation",
    "disgust",
    "fear",
    "joy",
    "sadness",
    "surprise",
    "trust",
    "positive",
    "negative",
)


@pytest.fixture
def read(tmp_path):
    def save_and_read(*texts):
        paths = [tmp_path / f"words{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return read_lexicon(paths)

    return save_and_read


def emotions(lexicon):
    return {
        word: {name for name, weight in zip(lexicon.dimensions, weights, strict=True) if weight}
        for word, weights in lexicon.entries.items()
    }


def wide(english, felt, *translations):
    return "\t".join([english, *(str(int(name in felt)) for name in sorted(NRC)), *translations]) + "\n"


@pytest.mark.parametrize(
    "above", ["", "A lexicon, version 2\r\nFor research\r\n\r\n", "term\taffect\tflag\r\n"]
)
def test_nrc_long(read, above):
    felt = {"table": set(), "null": {"negative"}, "word": {"trust", "positive"}}
    lexicon = read(
        above + "".join(f"{w}\t{name}\t{int(name in felt[w])}\r\n" for w in felt for name in sorted(NRC))
    )
    assert lexicon.dimensions == NRC
    assert emotions(lexicon) == {"null": {"negative"}, "word": {"trust", "positive"}}


def test_nrc_wide_takes_the_translation_and_unites_repeats(read):
    header = "\t".join(["English Word", *sorted(NRC), "German Word\n"])
    rows = [
        ("luck", {"surprise"}, "Glück"),
        ("bliss", {"joy"}, "Glück"),
        ("desk", set(), "Pult"),
        ("ire", {"anger"}, ""),
    ]
    lexicon = read(header + "".join(wide(*row) for row in rows))
    assert lexicon.dimensions == NRC
    assert emotions(lexicon) == {"Glück": {"joy", "surprise"}}


def test_nrc_with_several_languages_is_refused(read):
    header = "\t".join(["English Word", *sorted(NRC), "German", "Zulu\n"])
    with pytest.raises(Problem, match="several languages"):
        read(header + wide("luck", {"joy"}, "Glück", "inhlanhla"))


def test_sentiws(read):
    lexicon = read(
        "\ufeffSüße|NN\t0.004\nMut|NN\t0.5\tMutes,Mute\n", "\ufeffWut|NN\t-0.75\t\r\nmies|ADJX\t-1\tmiese"
    )
    weights = {"Süße": 0.004, "Mut": 0.5, "Mutes": 0.5, "Mute": 0.5, "Wut": -0.75, "mies": -1, "miese": -1}
    assert lexicon == Lexicon(("polarity",), {word: (weight,) for word, weight in weights.items()})


@pytest.mark.parametrize(
    "text",
    [
        "# Each word, with its emotions\nword\temotions\nglad\tpositive joy\ngrim\tnegative\ndesk\t\n",
        "glad\tjoy, positive\ngrim\tnegative\n",
        'Word,POS,Emotions\nglad,ADJ,"Joy, positive"\ngrim,ADJ,negative\ndesk,NOUN,neutral',
        "Meine Liste\n\nNr;Wort;negativ;joy;Positiv;Notiz\n1;glad;0;1,0;1;gut\n2;grim;1;;",
        ",joy,negative,positive,word\n0,x,,TRUE,glad\n1,,x,FALSE,grim",
        "word,emotion,score\nglad,joy,1\nglad,positive,1\ngrim,negative,-1",
        "Ausdruck;joy;positive;negative\nglad;1;1;0\ngrim;0;0;1",
    ],
)
def test_tables_of_the_users_own(read, text):
    assert read(text) == Lexicon(("joy", "positive", "negative"), {"glad": (1, 1, 0), "grim": (0, 0, 1)})


@pytest.mark.parametrize(
    "text",
    [
        "\ufefffroh;0,5\nbang;−0,25\nbang;0,1",
        "froh|ADJX;0,5\nbang|ADJX;-0,25",
        "froh 0.5\nbang -.25",
        "Wort\tWert\nfroh\t0,5\nbang\t-0,25",
    ],
)
def test_one_number_per_word_is_a_polarity(read, text):
    assert read(text) == Lexicon(("polarity",), {"froh": (0.5,), "bang": (-0.25,)})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,author,title,year\nemma.txt,Austen,Emma,1815", "a table of novels"),
        ("Titel;Ende\nEmma;1\nArmadale;0", "a table of novels"),
        ("emma.txt,1\nthe mill.txt,1", "such as “emma.txt”, are not single words"),
        ("name,mentions\nOrla Vey,12\nMr. Quill,3\nTam,9", "not single words"),
        (
            "Leith, 1897\nShe wept, and left.\nHe ran, fell, and died.\nIt rained, too.",
            "not laid out as a lexicon",
        ),
        ("glad\ngrim", "not laid out as a lexicon"),
        ("word,joy\nglad,0", "gives no word an emotion"),
        ("word,joy\nglad,1\ngrim,inf", "“inf” in row 3"),
        ("glad\tjoy\tlots\nglad\tfear\t0\ngrim\tfear\t1", "“lots” in row 1"),
        ("Mut|NN\tviel\tMutes\nWut|NN\t-1", "“viel” in row 1"),
        ("word,joy\nglad,0,5", "more cells in row 2"),
        ("glad,1,0\ngrim,0,1", "without names"),
        ("word,emotions\n" + "\n".join(f"glad,mood{number}" for number in range(101)), "100 emotions"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(read, text, cause):
    with pytest.raises(Problem, match=f"^words0.txt .*{cause}"):
        read(text)


def test_words_about_novels_and_a_few_phrases_are_still_a_lexicon(read):
    assert len(read("title\t1\nauthor\t1\ngive up\t-1").entries) == 3
    assert len(read("word,joy,author\nglad,1,Kim").entries) == 1


def test_a_lexicon_may_follow_a_sheet_about_it(tmp_path):
    (path := tmp_path / "words.xlsx").write_bytes(workbook([["Read me"]], [["word", "joy"], ["glad", 0.5]]))
    assert read_lexicon([path]) == Lexicon(("joy",), {"glad": (0.5,)})


def saved(folder, name, *lines):
    (folder / name).write_text("\n".join(line.replace("⇥", "\t") for line in lines), "utf-8")
    return folder / name


@pytest.mark.parametrize(
    "lines",
    [
        ["English Word⇥Emotion⇥Emotion-Intensity-Score⇥German Word", "bliss⇥joy⇥0.5⇥Wonne"],
        ["word⇥German-de⇥emotion⇥emotion-intensity-score", "bliss⇥Wonne⇥joy⇥0.5"],
        ["English (en)⇥French (fr)⇥German (de)⇥Joy", "bliss⇥joie⇥Wonne⇥0.5"],
    ],
)
@pytest.mark.parametrize(("language", "word"), [("de", "Wonne"), ("en", "bliss")])
def test_the_words_of_the_chosen_language(tmp_path, lines, language, word):
    assert read_lexicon([saved(tmp_path, "a.txt", *lines)], language) == Lexicon(("joy",), {word: (0.5,)})


def test_a_file_for_each_emotion(tmp_path):
    files = [
        saved(tmp_path, "negative-NRC.txt", "grief⇥1", "bliss⇥0"),
        saved(tmp_path, "NRC_positive.txt", "grief⇥0", "bliss⇥1"),
    ]
    assert read_lexicon(files) == Lexicon(("positive", "negative"), {"bliss": (1, 0), "grief": (0, 1)})


@pytest.mark.parametrize(
    "lines",
    [
        ["bliss⇥2.5⇥0.9⇥[3, 2]", "grief⇥-2.5⇥0.5⇥[-3, -2]"],
        [",Word,V.Mean.Sum,V.SD.Sum,V.Rat.Sum,V.Mean.F", "1,bliss,8,1.2,20,7", "2,grief,2,1.1,19,3"],
        ["Word⇥Valence", "bliss⇥1", "grief⇥0"],
        ["Wort;Valenz;Anzahl", "bliss;4,5;12", "grief;1,5;30", "Summe;6;42"],
    ],
    ids=["VADER", "Warriner", "NRC VAD", "own"],
)
def test_valence_is_the_polarity_and_statistics_are_nothing(tmp_path, lines):
    lexicon = read_lexicon([saved(tmp_path, "a.txt", *lines)])
    assert lexicon.dimensions == ("polarity",) and list(lexicon.entries) == ["bliss", "grief"]
    assert lexicon.entries["bliss"][0] == -lexicon.entries["grief"][0] > 0


@pytest.mark.parametrize(
    ("language", "word", "form"), [("fr", "amour", "L’amour"), ("it", "anima", "dell'anima")]
)
def test_an_elided_article_hides_no_word(tmp_path, language, word, form):
    source = read_source([saved(tmp_path, "a.txt", "word;joy", f"{word};1")], language)
    assert load(source).rows([form, "la"]).tolist() == [0, -1]
