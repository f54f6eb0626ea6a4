"""Check a whole project, and mend what the backups can mend without touching anybody's work."""

from dataclasses import dataclass, field

from engine.backups import Backups
from engine.errors import Damaged, StorageProblem
from engine.jobs import Progress
from engine.wording import counted
from store import backups, checking
from store.packing import is_intact
from store.project_file import ProjectFile


@dataclass
class CheckReport:
    texts: int
    mended: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        mended = f" Mended {counted(len(self.mended), 'fault')}." if self.mended else ""
        left = (
            f"Could not mend {counted(len(self.faults), 'fault')}."
            if self.faults
            else "The project is sound."
        )
        return f"Checked {counted(self.texts, 'text')}.{mended} {left}"


def check(file: ProjectFile, progress: Progress) -> CheckReport:
    db, kept = file.db, Backups(file.db.path)
    progress(0, 1, "Checking the file")
    if not checking.is_sound(db):
        raise Damaged(db.path)
    texts, pieces = file.texts.all(), backups.pieces(db)
    report = CheckReport(len(texts))
    for done, (name, (table, row, _)) in enumerate(pieces.items()):
        progress(done, len(pieces), "Checking texts and models")
        if table == "bodies":
            what, advice = f"The text of {texts[row].file}", "Add that file again."
            if not file.texts.has_chapters(row):
                report.faults.append(f"The chapter list of {texts[row].file} is damaged. {advice}")
            is_whole = file.texts.body(row).is_intact()
        else:
            what, advice = f"The model “{backups.model_name(db, row)}”", "Delete it, and train it again."
            is_whole = is_intact(backups.read_piece(db, table, row) or b"")
        if is_whole:
            continue
        if piece := kept.piece(table, name):
            try:
                with db.transaction():
                    backups.put_piece(db, table, row, piece)
                    db.touch("texts")
                report.mended.append(f"{what} was damaged, and has been taken from a backup.")
                continue
            except StorageProblem as problem:
                advice = str(problem)
        report.faults.append(f"{what} is damaged. {advice}")
    progress(0, 1, "Checking stored results")
    if dropped := checking.drop_damaged_cache(db):
        report.mended.append(f"Dropped {counted(dropped, 'damaged result')}, to be computed again.")
    return report
