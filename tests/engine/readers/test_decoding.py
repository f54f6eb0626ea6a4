import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import Problem
from engine.readers.decoding import decode

TEXT = "„Grüß dich“, sagte Orla – und öffnete die Thür.\nDas Café war leer.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_text(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_give_the_same_offsets(line_end):
    assert decode(line_end.join(["Rain.", "Wind.", "Orla left."]).encode())[12:16] == "Orla"


def test_accents_are_composed():
    assert decode("Glu\u0308ck und Mu\u0308he".encode()) == "Glück und Mühe"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["froh;0,5\n", "bang;−0,25\n", "„Süße“ ", "café… ", "🌹 Orla ", "a+bBM"])).map(
        "".join
    )
)
def test_short_utf_8_is_read_as_such(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "mac_roman"),
        ("titel;autor\nDie Mühle;Gerstäcker\nÖde Straßen;Möller\n", "mac_roman"),
        ("titel;autor\nDie Mühle;Gerstäcker\nÖde Straßen;Möller\n", "cp850"),
        ("Elle était là, près de la fenêtre, où sa mère l'avait laissée.", "cp850"),
        ("Орла ждала лодки у причала до самого утра.", "cp1251"),
        ("Orla waited for the boat.\n" * 10_000 + "“Zoë’s here,” she said.", "cp1252"),
    ],
    ids=range(6),
)
def test_older_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("stray", [b"\xa320.", b"\x92", b"\x81 ", b"\xe2\x80"])
def test_utf_8_with_a_stray_byte_is_refused_not_garbled(stray):
    with pytest.raises(Problem, match="line 3, after “She had”"):
        decode(TEXT.encode() + b"She had " + stray)


def test_a_few_accents_late_in_an_english_novel_from_windows():
    text = "Orla waited for the boat.\n" * 2000 + "Her protégé came tête-à-tête from the café with £20½."
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Sešla za úsvitu k řece, ale loď už odplula. Matka na ni čekala u okna.", "cp1250"),
        ("Şafakta ırmağa indi, ama kayık çoktan gitmişti. Annesi pencerenin önünde bekliyordu.", "cp1254"),
        ("Она спустилась к реке на рассвете, но лодка уже ушла без неё.", "koi8-r"),
        ("彼女は夜明けに川へ下りていったが、舟はもう出てしまっていた。", "shift_jis"),
        ("她在黎明时分来到河边，可是船已经开走了。母亲在窗前等着她。", "gbk"),
    ],
    ids=range(5),
)
def test_other_scripts_below_an_english_header(line, encoding):
    text = "This book is for the use of anyone anywhere.\n" * 30 + f"{line}\n" * 400
    assert decode(text.encode(encoding)) == text
