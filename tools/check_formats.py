"""Have LibreOffice save a novel with running heads and footnotes, and compare each file with its text."""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from engine.project import Project
from engine.readers.novel import read_novel
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise
from engine.xml_text import escaped

_FORMATS = ("docx", "odt", "pdf")
_SPACES = {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}
_NOTE = "The editor remarks on death and ruin; see the second edition. "
_LAYOUT = """<office:styles>
<style:style style:name="B" style:family="paragraph">
<style:paragraph-properties fo:text-indent="0.5cm" fo:text-align="justify"/>
<style:text-properties fo:font-size="11pt" fo:language="en" fo:country="US" fo:hyphenate="{hyphenate}"/>
</style:style>
<style:style style:name="H" style:family="paragraph" style:default-outline-level="1">
<style:paragraph-properties fo:margin-bottom="0.4cm" fo:break-before="page" fo:text-align="center"/>
<style:text-properties fo:font-size="14pt"/></style:style>
<style:style style:name="N" style:family="paragraph"><style:text-properties fo:font-size="9pt"/></style:style>
</office:styles><office:automatic-styles><style:page-layout style:name="L">
<style:page-layout-properties fo:page-width="14.8cm" fo:page-height="21cm" fo:margin="2cm"/>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.4cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="0.4cm"/></style:footer-style>
</style:page-layout></office:automatic-styles><office:master-styles>
<style:master-page style:name="Standard" style:page-layout-name="L">
<style:header><text:p><text:chapter text:display="name" text:outline-level="1"/></text:p></style:header>
<style:header-left><text:p>A NOVEL</text:p></style:header-left>
<style:footer><text:p><text:page-number/></text:p></style:footer></style:master-page></office:master-styles>"""


def _book(novel: Path, hyphenate: bool) -> str:
    """As flat OpenDocument. Some of the footnotes are long enough to run on to the next page."""
    document = read_novel(novel)
    starts, body = {chapter.start for chapter in document.chapters}, ""
    for number, line in enumerate(re.compile(r"\S.*").finditer(flow(document.text), *document.story)):
        text = escaped(" ".join(line[0].split()))
        if line.start() in starts:
            body += f'<text:h text:style-name="H" text:outline-level="1">{text}</text:h>'
            continue
        if number % 20 == 0:
            note = f'<text:p text:style-name="N">{_NOTE * (14 if number % 80 == 0 else 1)}</text:p>'
            mark = (
                f'<text:note text:note-class="footnote"><text:note-body>{note}</text:note-body></text:note>'
            )
            text = text.replace(", ", f",{mark} ", 1)
        body += f'<text:p text:style-name="B">{text}</text:p>'
    spaces = (
        f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in _SPACES.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {" ".join(spaces)} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text">'
        f"{_LAYOUT.format(hyphenate=str(hyphenate).lower())}"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


def _imported(file: Path, folder: Path) -> tuple[list[str], list[str], float]:
    """The story's words, the chapters, and the chance of a happy ending before any label is given."""
    with Project(folder / f"{file.suffix[1:]}.everafter", create=True) as project:
        [novel] = project.novels.add([file]).added
        project.endings.train()
        tokens = tokenise(flow(project.novels.text(novel))).within(project.novels.get(novel).story)
        chapters = [chapter.title for chapter in project.novels.chapters(novel)]
        return [tokens.forms[word] for word in tokens.ids], chapters, project.endings.predictions()[novel]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path, help="a plain text")
    parser.add_argument("--hyphenate", action="store_true", help="divide words at the ends of lines")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (book := folder / "novel.fodt").write_text(_book(arguments.novel, arguments.hyphenate), "utf-8")
        words, chapters, chance = _imported(arguments.novel, folder)
        print(f"plain: {len(words):,} words, {len(chapters)} chapters, chance {chance:.4f}")
        for kind in _FORMATS:
            office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
            subprocess.run(
                [*office, "--convert-to", kind, book.name], cwd=folder, check=True, capture_output=True
            )
            own_words, own_chapters, chance = _imported(book.with_suffix(f".{kind}"), folder)
            lost, added = (
                (Counter(words) - Counter(own_words)).total(),
                (Counter(own_words) - Counter(words)).total(),
            )
            said = "the same words" if own_words == words else f"{lost} words lost and {added} added"
            alike = "the same" if own_chapters == chapters else "other"
            print(f"{kind}: {said}, {alike} chapters, chance {chance:.4f}")


if __name__ == "__main__":
    main()
