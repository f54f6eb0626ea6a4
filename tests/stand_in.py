"""Takes a language model's place where its libraries are not installed. It goes by the last words."""

import json
import re

from engine.reading import reader, sources
from engine.reading.excerpts import judge


class LastWords:
    """A word is a token. The first answer goes with a wedding."""

    def __init__(self):
        self.texts, self.sign = [], 1

    def begin(self):
        self.texts.append("")

    def fitting(self, text, tokens, at_end):
        words = re.findall(r"\S+\s*", text)
        return len("".join(words[-tokens:] if at_end else words[:tokens]))

    def read(self, text):
        self.texts[-1] += text

    def ask(self, prompt):
        leaning = self.sign * (("married" in self.texts[-1]) - ("buried" in self.texts[-1]))
        return [-4 + 2 * leaning, *[-2.0] * (len(prompt.answers) - 1)]


def install(monkeypatch, folder):
    """Makes `folder` a model's. Returns the stand-in, whose `texts` are all that it was given to read."""
    model = LastWords()
    monkeypatch.setattr(sources, "_LIBRARIES", ())
    monkeypatch.setattr(reader.Reader, "load", lambda self: None)
    monkeypatch.setattr(reader.Reader, "judge", lambda self, excerpts, asked: judge(model, excerpts, asked))
    model.folder = str(model_folder(folder))
    return model


def model_folder(folder):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({}))
    (folder / "model.safetensors").write_text(folder.name)
    return folder
