"""Train the word vectors that Everafter ships.

    python -m tools.train_vectors FOLDER LANGUAGE

FOLDER holds the language's novels in a folder such as `en/`. No label is read. It takes about five minutes.
"""

from pathlib import Path

import click

from engine.learning.vectors import Corpus, vectors_file
from engine.readers.novel import read_novel
from engine.text.tokens import tokenise

_EPOCHS = 6


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("code", metavar="LANGUAGE")
def main(folder: Path, code: str) -> None:
    documents = (read_novel(path, code) for path in sorted((folder / code).iterdir()))
    corpus = Corpus(code, (tokenise(each.text[slice(*each.story)]) for each in documents))
    vectors_file(code).write_bytes(corpus.packed(corpus.fit(_EPOCHS)))
    click.echo(f"{code}: {len(corpus.vocabulary):,} lemmas from {corpus.counts.total():,} words")


if __name__ == "__main__":
    main()
