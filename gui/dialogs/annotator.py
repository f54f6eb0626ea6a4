"""Ask who is labelling."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFrame

from gui import preferences
from gui.dialogs.common import Dialog, ask
from gui.session import Session
from gui.widgets import STRETCH, button, label, named, row


class NameBox(QComboBox):
    """Takes a new name, or one that the project knows."""

    def __init__(self, session: Session, on_enter: Callable[[], object] | None = None) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.setMinimumWidth(220)
        named(self, "Your name")
        self._session = session
        labellers = {who for labels in session.project.labels.all().values() for who in labels}
        self.addItems(
            [person.name for person in session.project.people.all().values() if person.id in labellers]
        )
        me = session.project.people.current() if session.project.people.is_introduced() else None
        self.setCurrentText(me.name if me else preferences.get("name", ""))
        if editor := self.lineEdit():
            editor.setPlaceholderText("Your name or initials")
            editor.selectAll()
            if on_enter:
                editor.returnPressed.connect(on_enter)

    def introduce(self) -> bool:
        people, name = self._session.project.people, self.currentText()
        known = people.find(name)
        question = f"{name} already has work in this project. Is that you? If not, choose another name."
        if known and known != people.current() and not ask(self, question, "That is me"):
            return False
        if is_saved := self._session.perform(lambda: people.introduce(name)):
            preferences.put("name", name)
            self._session.announced.emit(f"Labelling as {name.strip()}.")
        return is_saved


class Introduction(QFrame):
    """Asks once, without standing in the way."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.name: NameBox = NameBox(session, lambda: self.name.introduce())
        why = label("Your labels carry your name, so that they stay apart from a colleague's.", "muted")
        question = label("Who is labelling?", "heading")
        self.setLayout(row(question, self.name, button("OK", self.name.introduce), why, STRETCH, margin=8))
        self.hide()


def ask_annotator(session: Session) -> None:
    dialog, name = Dialog(session.front, "Who is labelling?"), NameBox(session)
    dialog.confirm_with("Label under this name", name.introduce)
    dialog.arrange(
        label("Each person's labels are kept apart. Earlier labels keep their name.", wrap=True), name
    )
    dialog.open()
