"""Teach a question's model with words: typical ones for each answer, and ones that it must not lean on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from engine.codebook import codebook
from engine.codebook.questions import Answer, Question, capitalised
from engine.learning import models
from engine.learning.learner import Leaning
from engine.learning.word_vectors import Advice
from engine.text.language import language
from gui import theme
from gui.dialogs.common import Dialog
from gui.session import Session
from gui.widgets import STRETCH, Card, card, column, label, literal, named, panel, row, say, scrolling
from gui.word_links import Link, WordLinks, plain

_ABOUT = (
    "Give three or four words that a novel with that answer would use. The model also counts the words that "
    "are used like them, in any inflection. Each change is saved at once, and can be undone."
)
_BESIDE_THE_TEXT = 5  # words for each answer


class LeaningLinks(WordLinks):
    def __init__(self, session: Session, most: int = _BESIDE_THE_TEXT) -> None:
        super().__init__("Words that the model leans on")
        self._session, self._most = session, most
        self.hide()

    def show_for(self, question: Question, leaning: list[Leaning]) -> None:
        self.begin()
        lines = []
        for place, answer in enumerate(question.answers):
            words = [
                each.word for each in leaning if each.answer == place and each.word not in question.struck
            ]
            tip = "Click to keep it or strike it out."
            links = [
                Link(word, partial(self._offer, question, answer, word), tip) for word in words[: self._most]
            ]
            if links:
                lines.append(f"{plain(capitalised(answer.name) + ':', bold=True)} {self.listed(links)}")
        self.finish([plain("It leans on these words.", theme.colours().muted), *lines] if lines else [])

    def _offer(self, question: Question, answer: Answer, word: str) -> None:
        book, menu = self._session.project.codebook, QMenu(self)
        choices = {
            f"Keep “{word}” as typical of “{answer.name}”": partial(
                book.keep_word, question, word, answer.id
            ),
            f"Strike out “{word}”": partial(book.strike_word, question, word),
        }
        for caption, edit in choices.items():
            menu.addAction(literal(caption)).triggered.connect(
                lambda _=False, edit=edit: self._session.perform(edit)
            )
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(QCursor.pos() if self.underMouse() else self.mapToGlobal(self.rect().center()))


class WordList(Card):
    """One answer's typical words, or the struck ones."""

    def __init__(
        self, title: str, add: Callable[[list[str]], object], forget: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._add, self._forget = add, forget
        self.entry = named(QLineEdit(placeholderText="Type words and press Enter"), f"Add words: {title}")
        self.entry.returnPressed.connect(self.take_typed)
        self.words, self.related = WordLinks(f"Words: {title}"), WordLinks(f"Related words: {title}")
        self.unknown = label("", "muted", wrap=True)
        heading = row(label(title, "heading"), STRETCH, self.entry)
        self.entry.setFixedWidth(260)
        self.arrange(heading, self.words, self.unknown, self.related)

    def take_typed(self) -> bool:
        typed = self.entry.text().replace(";", ",").split(",")
        words = [word.strip() for word in (typed if len(typed) > 1 else typed[0].split()) if word.strip()]
        is_saved = not words or bool(self._add(words))
        if is_saved:
            self.entry.clear()
        return is_saved

    def show_for(self, words: tuple[str, ...], advice: Advice | None, code: str) -> None:
        muted, related = theme.colours().muted, advice.related if advice else []
        self.words.begin()
        removable = [
            plain(word)
            + self.words.link(Link("\xa0×", partial(self._forget, word), f"Remove “{word}”", muted, False))
            for word in words
        ]
        self.words.finish([" &nbsp; ".join(removable)] if words else [])
        unknown = advice and ", ".join(word for word in advice.unknown if word in words)
        say(
            self.unknown,
            unknown and f"Not among the {language(code).name} words that the model knows: {unknown}.",
        )
        self.related.begin()
        offered = [
            Link(word, partial(self._add, [word]), "Click to add it.")
            for word in related
            if word not in words
        ]
        self.related.finish([f"{plain('Related:', muted)} {self.related.listed(offered)}"] if offered else [])


class WordsDialog(Dialog):
    def __init__(self, session: Session, question: Question, code: str) -> None:
        super().__init__(session.front, f"Words for “{question.name}”")
        self._session, self._codebook = session, session.project.codebook
        self._question, self._code = question, code
        self._advice: dict[str, Advice] = {}
        self._advised: Question | None = None
        self.lists = {
            answer.id: WordList(capitalised(answer.name), partial(self._add, answer.id), self._forget)
            for answer in question.answers
        }
        self.struck = WordList("Struck out", partial(self._add, None), self._forget)
        self.leaning, self.effect = LeaningLinks(session, 12), label("", "muted", wrap=True)
        self._learnt = card(self.leaning, self.effect)
        self._change = session.project.models.last_change
        content = scrolling(panel(column(*self.lists.values(), self._learnt, self.struck, STRETCH)))
        self.arrange(label(_ABOUT, wrap=True), content, grow=content, width=640, height=600)
        session.changed.connect(self._on_change)
        self._refresh()
        next(iter(self.lists.values())).entry.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter adds words, and must not also close the dialog."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        for words in (*self.lists.values(), self.struck):
            words.take_typed()
        super().done(result)

    def _add(self, answer: str | None, words: list[str]) -> bool:
        def edit() -> None:
            with self._session.project.edit(f"{'Keep' if answer else 'Strike out'} “{', '.join(words)}”"):
                for word in words:
                    if answer:
                        self._codebook.keep_word(self._question, word, answer)
                    else:
                        self._codebook.strike_word(self._question, word)

        return self._session.perform(edit)

    def _forget(self, word: str) -> None:
        self._session.perform(lambda: self._codebook.forget_word(self._question, word))

    def _on_change(self, topics: set[str]) -> None:
        if not topics.isdisjoint((*codebook.TOPICS, models.RESULTS)):
            self._refresh()

    def _refresh(self) -> None:
        question, project = self._codebook.find(self._question), self._session.project
        if question is None or question.ids != list(self.lists):
            self.reject()
            return
        self._show_words(question)
        self.struck.show_for(question.struck, None, self._code)
        trained, change = project.models.of(question), project.models.last_change
        self.leaning.show_for(question, trained.leaning(self._code))
        is_news = change and change is not self._change and change.question == question.id
        say(self.effect, project.insights.describe_change(change) if change and is_news else None)
        self._learnt.setVisible(not (self.leaning.isHidden() and self.effect.isHidden()))
        is_new, self._advised, code = question != self._advised, question, self._code
        if is_new and any(answer.words for answer in question.answers):
            self._session.run(
                "Finding related words",
                lambda project, progress: project.vectors.advice(question, code, progress),
                partial(self._take_advice, question),
                self,
            )

    def _take_advice(self, question: Question, advice: dict[str, Advice]) -> None:
        if question == self._advised:
            self._advice = advice
            self._show_words(question)

    def _show_words(self, question: Question) -> None:
        for answer in question.answers:
            self.lists[answer.id].show_for(answer.words, self._advice.get(answer.id), self._code)
