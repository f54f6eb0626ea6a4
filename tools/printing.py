"""Write a plain PDF of a text, for the tests and the benchmark."""

import textwrap
import zlib
from collections.abc import Sequence

# The text, its distance from the page's left and lower edge, and its size. Courier is 0.6 times as wide.
Piece = tuple[str, float, float, float]
LEFT, TOP, SIZE, LEADING, COLUMNS = 50, 560, 10, 12, 64


def printed(paragraphs: Sequence[str], lines: int = 36, head: str = "SALT AND SMOKE") -> list[list[Piece]]:
    """Pages with indented paragraphs, a running head and a page number."""
    wrapped = [
        (line.lstrip(), LEFT + 12 * line.startswith(" "))
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, COLUMNS, initial_indent="  ")
    ]
    return [
        [
            (head, 200, TOP + 24, SIZE),
            *(
                (line, x, TOP - LEADING * at, SIZE)
                for at, (line, x) in enumerate(wrapped[start : start + lines])
            ),
            (str(number), 240, 30, SIZE),
        ]
        for number, start in enumerate(range(0, len(wrapped), lines), 1)
    ]


def pdf(pages: Sequence[Sequence[Piece] | bytes], packed: bool = True) -> bytes:
    """A page is its pieces, or else its drawing commands."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 480 620]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        commands = page if isinstance(page, bytes) else b"\n".join(map(_shown, page))
        stream, packing = (zlib.compress(commands), b"/Filter/FlateDecode") if packed else (commands, b"")
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Length %d%b>>\nstream\n%b\nendstream" % (len(stream), packing, stream),
        ]
    data, places = bytearray(b"%PDF-1.4\n"), b""
    for number, content in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    count = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%b" % (count, places)
    return bytes(
        data + table + b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (count, len(data))
    )


def _shown(piece: Piece) -> bytes:
    text, x, y, size = piece
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET".encode()
