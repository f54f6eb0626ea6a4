"""A folder to publish: every format, author-wise splits, a datasheet and checksums."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from engine.exports import conll, graphml, jsonl, named_text, passages, selecting, tables, tei
from engine.exports.column_types import features
from engine.exports.corpus import Add, Corpus, Entry, Writer
from engine.exports.datasheet import NameCounts, credits, datasheet
from engine.exports.folders import separately
from engine.exports.splits import SPLITS, split
from engine.library.novel import Novel

DATASHEET, CHECKSUMS = "datasheet.md", "SHA256SUMS"


class Part(NamedTuple):
    name: str
    about: str
    write: Writer
    novels: list[Novel]


def select(corpus: Corpus) -> list[Novel]:
    """Narrows the corpus to the novels that are not excluded, and splits them if asked to."""
    options, novels = corpus.options, [novel for novel in corpus.novels if novel.exclusion is None]
    corpus.note("Left out: {}.", "excluded novel", count=len(corpus.novels) - len(novels))
    corpus.novels = novels
    if not novels:
        return []
    if options.shares:
        _split(corpus, options.shares)
    corpus.note(
        "No licence is recorded for {}.", "novel", count=sum("licence" not in one.fields for one in novels)
    )
    return selecting.with_everything(corpus)


def _split(corpus: Corpus, shares: Sequence[float]) -> None:
    project, novels = corpus.project, corpus.novels
    corpus.splits = split(
        novels, project.novels.all(), project.labels.happy_or_not(), shares, corpus.options.seed or 0
    )
    if nameless := [novel for novel in novels if not novel.author]:
        corpus.note(
            f"No author is known for {selecting.named(nameless)}. Each counts as an "
            "author of its own, so one writer may be in several splits."
        )
    for name, share in zip(SPLITS, shares, strict=True):
        if share and name not in corpus.splits.values():
            corpus.note(f"There are too few authors for a {name} split.")


def parts(corpus: Corpus) -> list[Part]:
    def by_split(suffix: str, about: str, write: Writer, novels: list[Novel]) -> list[Part]:
        if not corpus.splits:
            return [Part(f"novels{suffix}", about, write, novels)]
        return [
            Part(name + suffix, about, write, [novel for novel in novels if corpus.splits[novel.id] == name])
            for name in SPLITS
        ]

    every, has_names = corpus.novels, selecting.has_names(corpus)
    named, cast = (selecting.with_mentions(corpus), selecting.with_cast(corpus)) if has_names else ([], [])
    judged = selecting.analysed(corpus) if corpus.ending in corpus.in_use else []
    asked = every if corpus.in_use else []
    found = [
        *by_split(".jsonl", "A line for each novel", jsonl.write, every),
        Part("labels.csv", "Each novel's gold labels and single labels", tables.labels, asked),
        Part("labels.xlsx", "The same, for Excel", tables.labels, asked),
        Part(
            "single-labels.csv", "How each label was made", tables.single_labels, selecting.labelled(corpus)
        ),
        Part("features.csv", "The ending model's features", tables.features, judged),
        Part("passages.csv", "The tagged passages", passages.table, passages.with_tags(corpus)),
        Part("cast.csv", "Each novel's characters", tables.cast, cast),
        Part("networks", "Who is named near whom, as GraphML", separately(graphml.write, ".graphml"), named),
    ]
    if corpus.options.texts:
        done, marked, named = (
            list(filter(corpus.has_text, novels))
            for novels in (selecting.done(corpus), tei.select(corpus), named)
        )
        found += [
            *by_split(".conll", "The finished chapters, with BIO tags", conll.write, done),
            Part("tei", "Finished chapters and tagged passages", separately(tei.write, ".xml"), marked),
            Part("named-texts", "Stories with definitive names", separately(named_text.write, ".txt"), named),
        ]
    return [part for part in found if part.novels]


@contextmanager
def write(corpus: Corpus, folder: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    """All files are open at once, so that each novel is read only once."""
    chosen, counts = parts(corpus), NameCounts(Counter(), Counter(), Counter())
    folder.mkdir()
    with ExitStack() as files:
        opened = [
            (
                {novel.id for novel in part.novels},
                files.enter_context(part.write(corpus, folder / part.name, part.novels)),
            )
            for part in chosen
        ]

        def add(entry: Entry) -> None:
            counts.add(
                entry.names, corpus.project.cast.votes(entry.novel.id), corpus.splits.get(entry.novel.id, "")
            )
            for held, add_to_part in opened:
                if entry.novel.id in held:
                    add_to_part(entry)

        yield add
    corpus.await_appended()
    _write_text(folder / "README.md", _card(corpus, chosen))
    sums = _checksums(corpus, folder)
    _write_text(
        folder / DATASHEET, datasheet(corpus, counts, {name: sums[name] for name in sums if "/" not in name})
    )
    sums[DATASHEET] = _checksum(folder / DATASHEET)
    _write_text(folder / CHECKSUMS, "".join(f"{sums[name]}  {name}\n" for name in sorted(sums)))


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, "utf-8", newline="\n")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(corpus: Corpus, folder: Path) -> dict[str, str]:
    files, sums = sorted(path for path in folder.rglob("*") if path.is_file()), dict[str, str]()
    for path in files:
        corpus.progress(len(sums), len(files), "Working out checksums")
        sums[path.relative_to(folder).as_posix()] = _checksum(path)
    return sums


def _card(corpus: Corpus, chosen: list[Part]) -> str:
    """Its YAML header tells `datasets` the splits, and the types that one split alone may not show."""
    files = [
        {"split": Path(part.name).stem if corpus.splits else "train", "path": part.name}
        for part in chosen
        if part.write is jsonl.write
    ]
    rows = "".join(f"| `{part.name}` | {part.about} | {len(part.novels):,} |\n" for part in chosen)
    return f"""---
configs: {json.dumps([{"config_name": "default", "data_files": files}])}
dataset_info: {json.dumps({"features": features(corpus.line_types, corpus.line_fields)}, ensure_ascii=False)}
---
{credits(corpus)}

The [datasheet]({DATASHEET}) tells how this dataset was made. `{CHECKSUMS}` has every file's checksum.

| File | What it holds | Novels |
|---|---|---|
{rows}
```python
datasets.load_dataset("path/to/this/folder")
pandas.read_json("{files[0]["path"]}", lines=True)
```

`label` is what people decided; `prediction` is a model's, and `probability` is the chance that it gives to
a happy ending. `answers` has the same for the other questions, which the datasheet describes.
Offsets count Unicode code points, and a range ends before its `end`.
"""
