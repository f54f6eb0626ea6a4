"""Which emotion lexicon each language uses."""

from engine.endings.lexicons import LexiconImport
from engine.text.language import language
from gui.dialogs.common import Dialog, files_to_open, tell
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, button, label, row

_ADVICE = (
    "An emotion lexicon lists bright and dark words. The emotion arcs and the ending model rest on it. You "
    "can import the NRC Emotion Lexicon, both files of SentiWS, or a table of your own with a word and its "
    "values in each row."
)


class LexiconsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.front, "Emotion lexicons")
        self._session, self._lexicons = session, session.project.lexicons
        self._coverage: dict[str, float | None] = {}
        columns = [
            Column("Language", lambda code: language(code).name, 120),
            Column(
                "Lexicon", lambda code: source.name if (source := self._lexicons.source(code)) else "None yet"
            ),
            Column(
                "Words known",
                self._coverage.get,
                120,
                self._covered,
                right=True,
                about="Of all words in your novels",
            ),
        ]
        self.table = Table("Lexicons", columns, key=str)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.selected.connect(self._update_buttons)
        self.add = button("Import a lexicon…", self._import)
        self._reset = button(
            "Stop using the imported one",
            lambda: session.perform(lambda: self._lexicons.use_built_in(self._code)),
        )
        self.arrange(
            label(_ADVICE, wrap=True), self.table, row(self.add, self._reset, STRETCH), width=640, height=330
        )
        session.changed.connect(self._refresh)
        self._refresh({"lexicon"})

    @property
    def _code(self) -> str:
        return (self.table.selected_rows() or self.table.rows)[0]

    def _covered(self, code: str) -> str:
        return "" if (share := self._coverage.get(code)) is None else f"{share:.1%}"

    def _refresh(self, topics: set[str]) -> None:
        if "lexicon" not in topics:
            return
        used = [novel.language for novel in self._session.project.novels.all() if novel.language]
        codes = list(dict.fromkeys([*used, "en", "de", *self._lexicons.imported()]))
        self.table.set_rows(codes)
        self.table.select({self._code})
        self._update_buttons()
        self._session.run(
            "Measuring the lexicons",
            lambda project, _: {code: project.lexicons.coverage(code) for code in codes},
            self._show_coverage,
            owner=self,
        )

    def _show_coverage(self, coverage: dict[str, float | None]) -> None:
        self._coverage.update(coverage)
        self.table.viewport().update()

    def _update_buttons(self) -> None:
        self.add.setText(f"Import a lexicon for {language(self._code).name}…")
        self._reset.setEnabled(self._code in self._lexicons.imported())

    def _import(self) -> None:
        session, code = self._session, self._code

        def done(report: LexiconImport) -> None:
            tell(session.front, f"{report.summary} {report.warning or ''}")

        if files := files_to_open(self, "Import a lexicon", "All files (*)"):
            session.run("Importing the lexicon", lambda project, _: project.lexicons.add(files, code), done)
