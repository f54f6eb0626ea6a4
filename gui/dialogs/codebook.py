"""The codebook: the project's questions, and a form for the one that is selected."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox

from engine.codebook import sharing
from engine.codebook.questions import AT_ENDING, ENDING, Answer, Question, capitalised, id_of
from engine.errors import Problem
from engine.wording import counted
from gui.dialogs.common import Dialog, ask, file_to_open, file_to_save, tell
from gui.dialogs.question_form import QuestionForm
from gui.session import Session
from gui.widgets import action, button, column, label, listing, menu_button, panel, row

_CODEBOOKS = "Codebooks (*.json)"
_ABOUT = "These are the questions that Review asks about each novel, and the tags for passages."
_NEW = "\tnew"  # no question has this id


class CodebookDialog(Dialog):
    """A question is saved when one leaves it, as a step of Undo."""

    def __init__(self, session: Session, question: str = ENDING, about: str | None = None) -> None:
        """With `about`, it opens on a new question of that kind."""
        super().__init__(session.front, "Codebook")
        self._session, self._codebook = session, session.project.codebook
        self._ids: list[str] = []
        self.list, self.form = listing("Questions"), QuestionForm()
        self.list.currentRowChanged.connect(self._choose)
        self.additions = [action(self, "A question of your own", self._add)] + [
            action(self, entry.question.wording, partial(self._add_ready_made, entry.question.name))
            for entry in sharing.ready_made()
        ]
        self.additions.append(action(self, "From a saved codebook…", self._load))
        self.remove = button("Remove", self._remove)
        side = panel(column(self.list, row(menu_button("Add", self.additions), self.remove)))
        side.setFixedWidth(200)
        self.buttons.addButton(button("Save a copy…", self._write), QDialogButtonBox.ButtonRole.ResetRole)
        self.confirm_with("Done", self._save)
        body = row(side, self.form, spacing=16, grow=self.form)
        self.arrange(label(_ABOUT, wrap=True), body, grow=body, width=960, height=640)
        self._show(question)
        if about:
            self._add(about)

    def _show(self, id: str, new: Question | None = None) -> None:
        questions = self._codebook.questions()
        self._ids = [one.id for one in questions] + [_NEW] * bool(new)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([capitalised(one.name) for one in questions] + ["New question"] * bool(new))
        self.list.setCurrentRow(self._ids.index(id))
        self.list.blockSignals(False)
        guideline = "" if new else self._session.project.guideline.of(id).current().text
        self.form.show_for(new or self._codebook.get(id), guideline, is_new=bool(new))
        self.remove.setEnabled(id != ENDING)

    def _save(self) -> bool:
        if not self.form.is_changed():
            return True
        project, question, guideline = self._session.project, self.form.entered(), self.form.guideline_text()
        if is_new := question.id == _NEW:
            question = replace(question, id=id_of(question.name) or _NEW)

        def save() -> None:
            if is_new and self._codebook.find(question.name.strip() or _NEW):
                raise Problem(f"“{question.name}” is or was another question's name. Choose another.")
            with project.edit(f"{'Add' if is_new else 'Edit'} the question “{question.name}”"):
                self._codebook.save(question)
                if guideline != project.guideline.of(question).current().text:
                    project.guideline.of(question).revise(guideline)

        if is_saved := self._session.perform(save):
            self._show(question.id)
        return is_saved

    def _choose(self, place: int) -> None:
        wanted, shown = self._ids[place], self.form.question.id
        if self._save():
            self._show(wanted)
        else:
            self.list.blockSignals(True)
            self.list.setCurrentRow(self._ids.index(shown))
            self.list.blockSignals(False)

    def _add(self, about: str = AT_ENDING) -> None:
        if self._save():
            self._show(_NEW, Question(_NEW, "", "", about, (Answer("", "yes"), Answer("", "no"))))
            self.form.name.setFocus()

    def _change(self, edit: Callable[[], object]) -> bool:
        return self._save() and self._session.perform(edit)

    def _add_ready_made(self, name: str) -> None:
        if self._change(lambda: self._codebook.add_ready_made(name)):
            self._show(self._codebook.get(name).id)

    def _load(self) -> None:
        taken: list[Question] = []
        path = file_to_open(self, "Add the questions of a saved codebook", _CODEBOOKS)
        if path and self._change(lambda: taken.extend(self._codebook.load(path))):
            self._show(taken[-1].id if taken else ENDING)
            tell(self, f"Took {counted(len(taken), 'question')}. Those that you had stay as they are.")

    def _write(self) -> None:
        if path := file_to_save(self, "Save the codebook for other projects", "codebook.json", _CODEBOOKS):
            self._change(lambda: self._codebook.write(path, force=True))

    def _remove(self) -> None:
        question = self.form.question
        warning = f"Remove “{question.name}”? Its labels stay in the file, and Undo brings it back."
        if question.id == _NEW or (
            ask(self, warning, "Remove") and self._session.perform(lambda: self._codebook.remove(question))
        ):
            self._show(ENDING)

    def reject(self) -> None:
        if not self.form.is_changed() or ask(self, "Your changes are not saved.", "Discard them"):
            super().reject()
