"""The beginning of an export, written for real and read back."""

import csv
import json
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.exports import dataset
from engine.exports.corpus import PREVIEWED, Corpus
from engine.exports.datasheet import NameCounts, datasheet
from engine.exports.formats import Format
from engine.library.novel import Novel
from engine.spreadsheets import unguarded
from engine.wording import counted

_CASTS, _CHARACTERS = 3, 60_000
_SHOWN_TEXT, _SHOWN_ITEMS = 160, 3


@dataclass(frozen=True)
class Preview:
    """It has rows, the first of them a header, or else text."""

    novels: int
    notes: list[str]
    rows: list[list[str]] = field(default_factory=list)
    text: str = ""
    is_markdown: bool = False


def preview(corpus: Corpus, format: Format, novels: list[Novel]) -> Preview:
    if not format.suffixes:
        files = ", ".join(f"`{part.name}`" for part in dataset.parts(corpus))
        sheet = datasheet(corpus, NameCounts(Counter(), Counter(), Counter()), {})
        text = f"The folder will hold {files} and this datasheet.\n\n{sheet}"
        return Preview(len(novels), _notes(corpus, format), text=text, is_markdown=True)
    first = novels[: 1 if not format.is_table else _CASTS if format.heeds("include_proposed") else PREVIEWED]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "preview"
        corpus.write(format.write, path, first)
        notes = _notes(corpus, format)
        with path.open(encoding="utf-8-sig", newline="") as file:
            if format.is_table:
                rows = list(islice(csv.reader(file), PREVIEWED + 1))
                if format.name == "xlsx":
                    rows = [[unguarded(cell) for cell in row] for row in rows]
                return Preview(len(novels), notes, rows)
            if format.name == "jsonl":
                return Preview(len(novels), notes, text=_outline(json.loads(file.readline())))
            return Preview(len(novels), notes, text=file.read(_CHARACTERS) + "…" * len(file.read(1)))


def _notes(corpus: Corpus, format: Format) -> list[str]:
    hides_suggestions = format.name == "features" or (
        format.heeds("predictions") and corpus.options.predictions
    )
    hidden = [
        what
        for what, is_hidden in [
            ("what the model makes of them", hides_suggestions and corpus.ending.unsuggested),
            (
                "others' labels",
                _shows_labels(format)
                and any(
                    each.hidden & corpus.project.labels.of(each.question).all().keys()
                    for each in corpus.questions
                ),
            ),
        ]
        if is_hidden
    ]
    unlabelled = counted(len({novel for each in corpus.questions for novel in each.hidden}), "novel")
    warning = f"You have not labelled {unlabelled}, so this preview hides {' and '.join(hidden)}."
    return [f"{warning} The export does not."] * bool(hidden) + corpus.notes()


def _shows_labels(format: Format) -> bool:
    return format.heeds("model") or format.name == "single-labels"


def _outline(line: dict[str, Any]) -> str:
    """A field a line, with long texts and lists cut short."""

    def spelled(value: Any) -> str:
        if isinstance(value, str) and len(value) > _SHOWN_TEXT:
            return f'{spelled(value[:_SHOWN_TEXT])[:-1]}…"'
        return json.dumps(value, ensure_ascii=False)

    def shown(value: Any) -> str:
        if not (isinstance(value, list) and value and isinstance(value[0], dict | list)):
            return spelled(value)
        more = [f"… {len(value) - _SHOWN_ITEMS:,} more"] * (len(value) > _SHOWN_ITEMS)
        return "[\n    " + ",\n    ".join([*map(spelled, value[:_SHOWN_ITEMS]), *more]) + "\n  ]"

    return "{\n" + ",\n".join(f'  "{name}": {shown(value)}' for name, value in line.items()) + "\n}"
