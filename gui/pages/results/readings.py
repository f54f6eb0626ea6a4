"""Every novel with its gold label and each annotator's answer, and a ruling on any of them."""

from functools import partial

from engine.codebook.questions import capitalised
from engine.results.shares import Group
from engine.team import label_disputes
from engine.team.label_disputes import DISPUTED, TOO_FEW, Readings
from engine.wording import counted
from gui import theme
from gui.dialogs.blind import finish_blind
from gui.dialogs.common import Dialog
from gui.pages.page import Page
from gui.pages.team.case import Case
from gui.pages.team.people import ABOUT_GOLD, STATES
from gui.saving import save_table
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, button, choice, column, fill, label, row, shrinkable

_CHOICES = "choices"  # no topic of the project
_ALL, _GROUP = "all", "group"
_HIDDEN = "(hidden)"


def _gold(readings: Readings) -> str:
    if readings.state in (DISPUTED, TOO_FEW):
        return f"({STATES[readings.state].lower()})"
    return _HIDDEN if readings.is_hidden else readings.gold


def _answer(who: int, readings: Readings) -> str:
    return _HIDDEN if readings.is_hidden and who in readings.answers else readings.answers.get(who, "")


def _faded(readings: Readings) -> str | None:
    return None if readings.gold else theme.colours().muted


class ReadingsView(Page):
    topics = (*label_disputes.TOPICS, _CHOICES)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._group: Group | None = None
        self.question, self.filter = (
            shrinkable(choice(name, {}, lambda _: self._on_change({_CHOICES})), letters)
            for name, letters in (("Question", 10), ("Which novels", 22))
        )
        self.table = Table("Novels and their answers", [], key=lambda readings: readings.novel.id)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.opened.connect(self._rule)
        self.rule = button("Read and rule…", self._rule, "primary", "See the text and everybody's notes")
        self.review = button("Open in Review", self._review)
        self.table.selected.connect(self._enable)
        self.remark = label("", "muted")
        self.finish = button("I have finished labelling blind…", lambda: finish_blind(session), "link")
        self.save = button("Save…", self._save, "link", "As a CSV table")
        bar = row(self.question, self.filter, STRETCH, self.save, self.review, self.rule)
        self.setLayout(column(bar, self.table, row(self.remark, self.finish, STRETCH), grow=self.table))

    def show_group(self, question: str, group: Group) -> None:
        self._group = group
        self._offer_questions(question)
        fill(self.filter, {_GROUP: ""})
        self._on_change({_CHOICES})
        self.table.setFocus()

    def _offer_questions(self, chosen: str | None = None) -> None:
        fill(
            self.question,
            {each.id: capitalised(each.name) for each in self.project.codebook.of_novels()},
            chosen,
        )

    def refresh(self, changed: set[str]) -> None:
        self._offer_questions()
        every = self.project.team.label_disputes.of(self.question.currentData()).readings()
        lists, captions = {_ALL: every}, {_ALL: "All novels"} | STATES
        if self._group:
            members, captions[_GROUP] = set(self._group.novels), self._group.name
            lists[_GROUP] = [each for each in every if each.novel.id in members]
        lists |= {state: [each for each in every if each.state == state] for state in STATES}
        fill(self.filter, {key: f"{captions[key]} ({len(found):,})" for key, found in lists.items()})
        people = self.project.people.all()
        readers = sorted({who for each in every for who in each.answers}, key=lambda who: people[who].name)
        columns = [
            Column("Title", lambda each: each.novel.title, 250),
            Column("Author", lambda each: each.novel.author, 160),
            Column("Year", lambda each: each.novel.year, 56, right=True),
            Column("Gold label", _gold, 130, colour=_faded, about=ABOUT_GOLD),
            *(Column(people[who].name, partial(_answer, who), 110) for who in readers),
            Column(
                "Reason for the ruling",
                lambda each: "" if each.reason is None else each.reason or "(no reason given)",
            ),
        ]
        if [each.title for each in columns] != [each.title for each in self.table.columns]:
            self.table.set_columns(columns)
        self.table.set_rows(lists[self.filter.currentData()])
        hidden = sum(each.is_hidden for each in every)
        self.remark.setText(
            f"Hidden until you have labelled them: {counted(hidden, 'novel')}." if hidden else ""
        )
        self.finish.setVisible(hidden > 0 and not self.project.visibility.is_locked())
        self._enable()

    def _enable(self) -> None:
        for each in (self.rule, self.review):
            each.setEnabled(bool(self.table.selected_rows()))

    def _rule(self, readings: Readings | None = None) -> None:
        novel = (readings or self.table.selected_rows()[0]).novel.id
        RulingDialog(self.session, self.question.currentData(), novel).open()

    def _review(self) -> None:
        self.session.review(self.table.selected_rows()[0].novel.id, self.question.currentData())

    def _save(self) -> None:
        columns = self.table.columns
        rows = [[each.title for each in columns]]
        rows += [[each.shown(readings) for each in columns] for readings in self.table.rows]
        save_table(self.session, f"Answers to {self.question.currentText()}", lambda: rows)


class RulingDialog(Dialog):
    def __init__(self, session: Session, question: str, novel: int) -> None:
        super().__init__(session.window, "Rule on a novel")
        self._project, self._question, self._novel = session.project, question, novel
        self.case = Case(session)
        self.case.settled.connect(self.accept)
        self.arrange(self.case, grow=self.case, width=940, height=560)
        session.changed.connect(self._show)
        session.page_wanted.connect(self.reject)
        self._show()
        self.case.pane.setFocus()

    def _show(self) -> None:
        if self._novel in self._project.novels.by_id() and self._project.codebook.find(self._question):
            self.case.show_case(self._project.team.label_disputes.of(self._question).case(self._novel))
        else:
            self.reject()
