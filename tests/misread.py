"""Texts as version 0.2.0 stored them, beside the files that they came from."""

import random
import re

from store.state import MISREAD
from tests.engine.readers.novel_samples import tei
from tests.stories import add_text, make_story

STORY = (
    " ".join(make_story(random.Random(7), True).split())
    + " “Stay,” said he. “Why go?” “No.” She couldn't leave Tam's mill, said Zoë at the café."
)
_TOKENS = re.findall(r"\w+?(?=n't)|n't|'s|\w+|\S", STORY)
_TAGGED = tei("<p>" + "".join(f"<w>{token}</w>" for token in _TOKENS) + "</p>").encode()
_FROM_A_MAC = STORY.encode("mac_roman")
KINDS = {
    "run together": ("a.xml", _TAGGED, "".join(_TOKENS)),
    "stand apart": ("a.xml", _TAGGED, " ".join(_TOKENS)),
    "garbled": ("a.txt", _FROM_A_MAC, _FROM_A_MAC.decode("cp1252")),
}


def add_misread(project, kind):
    name, content, stored = KINDS[kind]
    project.path.with_name(name).write_bytes(content)
    novel = add_text(project, stored, name, title="MŸhle", language="und")
    project.store.state.set(MISREAD, True)
    return novel
