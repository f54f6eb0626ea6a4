"""Edit, join and exclude novels."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QLineEdit

from engine.codebook.questions import AT_OPENING
from engine.library.novel import Novel
from engine.library.volumes import in_volume_order, shared_title
from engine.wording import counted
from gui.dialogs.common import Dialog
from gui.pages.library.columns import field_title
from gui.session import Session
from gui.widgets import STRETCH, button, label, listing, named, panel, row, scrolling, typed_choice

_JOINING = "The novel takes the first volume's details and the last one's label. It can be separated again."


class DetailsDialog(Dialog):
    """With several novels, a field that is left alone keeps each novel's own value."""

    def __init__(self, session: Session, novels: Sequence[Novel]) -> None:
        subject = f"“{novels[0].title}”" if len(novels) == 1 else counted(len(novels), "novel")
        super().__init__(session.front, f"Details of {subject}")
        self._session, self._novels = session, novels
        self.fields: dict[str, QLineEdit] = {}
        self._shown: dict[str, str] = {}
        form = QFormLayout()
        for name in ["title", "author", "year", "language", *session.project.novels.field_names()]:
            values = {str(novel.detail(name)) for novel in novels}
            self._shown[name] = values.pop() if len(values) == 1 else ""
            self.fields[name] = QLineEdit(self._shown[name], placeholderText="(several)" if values else "")
            self.fields[name].setCursorPosition(0)
            form.addRow(label(field_title(name)), named(self.fields[name], name))
        self.fields["language"].setToolTip("A name such as English, or a code such as en")
        self.new_name = named(QLineEdit(placeholderText="New field"), "Name of a new field")
        self.new_name.setMaximumWidth(120)
        self.new_value = named(QLineEdit(placeholderText="Its value"), "Value of the new field")
        form.addRow(self.new_name, self.new_value)
        self.confirm_with("Save", self._save)
        self.arrange(scrolling(panel(form)), width=560, height=min(150 + 36 * len(self.fields), 600))

    def _save(self) -> bool:
        changes = {name: box.text() for name, box in self.fields.items() if box.text() != self._shown[name]}
        if name := self.new_name.text().strip():
            same = (known for known in self.fields if known.casefold() == name.casefold())
            changes[next(same, name)] = self.new_value.text()
        novels = self._session.project.novels
        return self._session.perform(lambda: novels.describe({novel.id: changes for novel in self._novels}))


class JoinDialog(Dialog):
    def __init__(self, session: Session, novels: Sequence[Novel]) -> None:
        super().__init__(session.front, "Join volumes")
        self._session, self._novels = session, in_volume_order(novels)
        self._list = listing("Volumes in order")
        self.title = named(QLineEdit(shared_title(self._novels)), "Title")
        self._advice = label("", "muted", wrap=True)
        moves = row(
            button("Move up", lambda: self._move(-1)), button("Move down", lambda: self._move(1)), STRETCH
        )
        self.confirm_with("Join", self._join)
        self.arrange(self._list, moves, row(label("Title"), self.title), self._advice, height=340)
        self._show(0)

    def _show(self, current: int) -> None:
        self._list.clear()
        self._list.addItems([f"{novel.file}: {novel.title}" for novel in self._novels])
        self._list.setCurrentRow(current)
        project, (*earlier, last) = self._session.project, self._novels
        judged, advice = set[int](), [_JOINING]
        for question in project.codebook.of_novels():
            labels = project.labels.of(question)
            judged |= {novel.id for novel in earlier} & {*labels.all(), *labels.remarks()}
            if question.about == AT_OPENING and last.id in labels.all():
                advice.append(f"Answer “{question.name}” again, since the novel will have another opening.")
        if judged:
            volumes = counted(len(judged), "earlier volume")
            advice.insert(1, f"The labels and notes of {volumes} are set aside until then.")
        self._advice.setText(" ".join(advice))

    def _move(self, by: int) -> None:
        at = self._list.currentRow()
        if 0 <= at + by < len(self._novels):
            self._novels.insert(at + by, self._novels.pop(at))
            self._show(at + by)

    def _join(self) -> bool:
        novels = self._session.project.novels
        return self._session.perform(
            lambda: novels.join([novel.id for novel in self._novels], self.title.text())
        )


class ExcludeDialog(Dialog):
    def __init__(self, session: Session, novels: Sequence[Novel]) -> None:
        super().__init__(session.front, f"Exclude {counted(len(novels), 'novel')}")
        reasons = ["a collection", "a fragment", "not fiction", "another edition"]
        self.reason = typed_choice("Reason", reasons, "Choose or type a reason")
        exclude, ids = session.project.novels.exclude, [novel.id for novel in novels]
        self.confirm_with("Exclude", lambda: session.perform(lambda: exclude(ids, self.reason.currentText())))
        advice = (
            "An excluded novel stays in the Library, but is not queued, counted or trained on. The reason:"
        )
        self.arrange(label(advice, wrap=True), self.reason)
