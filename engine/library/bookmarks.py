"""`project.bookmarks`: how the user left a page, such as the novel on show. Neither undone nor merged."""

from typing import Any

from engine.manager import Manager


class Bookmarks(Manager):
    def get(self, name: str, default: Any = None) -> Any:
        return self.store.state.get(name, default)

    def set(self, name: str, value: Any) -> None:
        self.store.state.set(name, value)
