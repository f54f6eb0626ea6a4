import pytest

from tests.engine.readers.novel_samples import novel, read


@pytest.mark.parametrize(
    ("name", "page", "title", "author", "year"),
    [
        ("Vey_Salt_1877", "THE SALT OF\nTHE SEA\n\nBY\n\nORLA VEY.", "The Salt of the Sea", "Orla Vey", 1877),
        ("Vey_Salt_1877", "", "Salt", "Vey", 1877),
        ("Ovey_Salt_1877", "Orla Vey\nSalt", "Salt", "Orla Vey", 1877),
        ("Grey_Harbour_1877", "GREY HARBOUR", "Grey Harbour", None, 1877),
        ("105_salt_and_smoke", "", "Salt and Smoke", None, None),
        ("106_a_tale_of_1757", "", "A Tale of 1757", None, None),
        ("1984", "", "1984", None, None),
        ("SaltAndSmoke", "", "Salt and Smoke", None, None),
        ("Moewe_Orla_Die_Muehle", "Orla Möwe\nDie Mühle\nEin Roman", "Die Mühle", "Orla Möwe", None),
        ("vey_salz", "Salz\n\nRoman von Orla Vey\n\nBerlin 1920", "Salz", "Orla Vey", None),
        ("scan", "Salt\n\nby O. T. Vey\n\n(1811)", "Salt", "O. T. Vey", 1811),
        ("scan", "Title: Salt\n\nAuthor: Anonymous", "Salt", None, None),
        ("salt", "SALT\n\nBy the Author of Smoke", "Salt", None, None),
        ("Tam_Vey_A_Life", "Tam Vey\nA Life", "Tam Vey a Life", None, None),
        ("EN_1877_Vey,OrlaMay_GreySalt_Novel", "", "Grey Salt", "Vey, Orla May", 1877),
        ("DE_1877_Vey,Orla_DasSalzderSee_Roman", "DAS SALZ DER SEE.", "Das Salz der See", "Vey, Orla", 1877),
        ("Vey, Orla - Salt (1877)", "", "Salt", "Vey, Orla", 1877),
        (
            "saltnovel02veyouoft_djvu",
            "LIBRARY\nTHE SALT.\nVOL. II.\nLONDON:\nMDCCCXIX.",
            "The Salt",
            None,
            1819,
        ),
    ],
)
def test_title_page_and_file_name(tmp_path, name, page, title, author, year):
    metadata = read(tmp_path, f"{page}\n\n{novel()}", f"{name}.txt").metadata
    assert (metadata["title"], metadata.get("author"), metadata.get("year")) == (title, author, year)
