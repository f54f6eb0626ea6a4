"""Model-written scraps of novels, and ways to wrap them in each format."""

import io
import textwrap
import zipfile

PARAGRAPH = (
    "Orla walked down to the harbour before the sun was up, and she waited there with her brother until "
    "the boats came in. It was cold, and the gulls had not yet left the roofs of the town."
)
ABSATZ = (
    "Orla ging hinunter zum Hafen, ehe die Sonne aufging, und sie wartete dort mit dem Bruder auf die Boote. "
    "Es war kalt, und er wollte sich nicht von der Mauer rühren, aber auch das ist ihr recht gewesen."
)
LAST_LINE = "And so they were married in the spring."


def prose(paragraphs=8, paragraph=PARAGRAPH):
    return "\n\n".join([textwrap.fill(paragraph, 70)] * paragraphs)


def novel(headings=("CHAPTER I", "CHAPTER II", "CHAPTER III"), paragraph=PARAGRAPH):
    return "".join(f"{heading}\n\n{prose(8, paragraph)}\n\n\n" for heading in headings) + LAST_LINE


def story(document):
    return document.text[slice(*document.story)]


def tei(body, header="", front="", back=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><TEI xmlns="http://www.tei-c.org/ns/1.0">'
        f"<teiHeader>{header}</teiHeader><text>{front}<body>{body}</body>{back}</text></TEI>"
    )


def page(body, kind=""):
    return (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f'<head><title/></head><body epub:type="{kind}">{body}</body></html>'
    )


def epub(pages, metadata="", extra=(), compression=zipfile.ZIP_DEFLATED):
    """The spine follows `pages`; the manifest and the archive run the other way."""
    items = "".join(
        f'<item id="{name}" href="{name.replace(" ", "%20")}.xhtml" media-type="application/xhtml+xml" '
        f'properties="{"nav" if name == "nav" else ""}"/>'
        for name in reversed(pages)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="urn:dc">'
        f"<metadata>{metadata}</metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
        **{f"book/{name}.xhtml": pages[name] for name in reversed(pages)},
        **dict(extra),
    }
    return zipped(files, compression)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def docx(body, styles="", properties="", compression=zipfile.ZIP_DEFLATED):
    def links(**targets):
        each = (f'<Relationship Type="urn:a/{kind}" Target="{path}"/>' for kind, path in targets.items())
        return f"<Relationships>{''.join(each)}</Relationships>"

    word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    files = {
        "_rels/.rels": links(**{"officeDocument": "/word/document2.xml", "core-properties": "core.xml"}),
        "word/_rels/document2.xml.rels": links(styles="styles.xml", header="header1.xml"),
        "word/document2.xml": f"<w:document {word}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {word}>{styles}</w:styles>",
        "word/header1.xml": f"<w:hdr {word}>{word_paragraph('Running head')}</w:hdr>",
        "core.xml": f"<core>{properties}</core>",
    }
    return zipped(files, compression)


def word_paragraph(text, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def odt(body, manifest="", compression=zipfile.ZIP_DEFLATED):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "draw"))
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    files = {
        "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        "content.xml": f"<office:document-content {spaces}>{text}</office:document-content>",
    }
    return zipped(files, compression)


def read(folder, content, name="novel.txt", language=None):
    from engine.readers.novel import read_novel

    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_novel(path, language)
