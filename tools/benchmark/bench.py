"""What a part of the benchmark works with."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark.corpora import Corpus, corpus_of
from tools.benchmark.measuring import clock


@dataclass(frozen=True)
class Bench:
    checkout: Path
    size: str
    data: Path
    kept: Path
    scratch: Path

    @property
    def corpus(self) -> Corpus:
        return corpus_of(self.size, self.data, self.kept)

    @property
    def path(self) -> Path:
        """Of the project, which does not exist until the part makes or copies it."""
        return self.scratch / "project.everafter"

    def python(self, *arguments: object) -> float:
        """The seconds that a new process takes, start-up included."""
        start = clock()
        ran = subprocess.run([sys.executable, *map(str, arguments)], cwd=self.checkout, capture_output=True)
        assert ran.returncode == 0, ran.stderr.decode()
        return clock() - start

    def command(self, name: str, *arguments: object) -> float:
        return self.python("main.py", name, self.path, *arguments)

    @property
    def _original(self) -> Path:
        return self.kept / f"{self.checkout.name} {self.size}.everafter"

    def keep_built(self) -> None:
        """Offer the project, which nothing may be writing to, for `built`."""
        if not self._original.exists():
            shutil.copyfile(self.path, self._original)

    def built(self) -> Path:
        """The project with its novels, labels, model and proposed names. It is built once, and copied."""
        if self._original.exists():
            return shutil.copyfile(self._original, self.path)
        self.command("add", *self.corpus.texts, "--metadata", self.corpus.table)
        self.command("labels", self.corpus.table)
        self.command("evaluate")
        self.command("characters")
        self.keep_built()
        return self.path
