"""`project.transfer`: the ways into a project. `novels`, `labels` and `team` offer them to users."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from engine.transfer.importing import import_novels
from engine.transfer.merge import merge
from engine.transfer.remap_offsets import Carrier
from engine.transfer.replacing import replace_text
from engine.transfer.table_import import import_labels

if TYPE_CHECKING:
    from engine.project import Project


class Transfer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.import_novels = partial(import_novels, project)
        self.import_labels = partial(import_labels, project)
        self.replace_text = partial(replace_text, project)
        self.merge = partial(merge, project)

    def follow_replacements(self) -> None:
        Carrier(self._project).follow_replacements()
