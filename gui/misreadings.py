"""Point out the texts that an earlier version misread, and offer to read their files again."""

from functools import partial
from pathlib import Path

from engine.library.misreadings import Misread, Rereading
from engine.wording import counted
from gui.dialogs.common import choose, folder_to_open
from gui.notice import Notice
from gui.session import Session

_AGAIN, _FOLDER, _KEEP = "Read the files again", "Choose their folder…", "Keep the texts as they are"
_QUESTION = (
    "Everafter can read the same files again, from where you added them or from another folder. "
    "Labels, notes and mentions are carried over, and each replacement can be undone."
)


def point_out(session: Session) -> None:
    def show(misread: list[Misread]) -> None:
        if misread:
            summary = (
                f"An earlier version of Everafter misread {counted(len(misread), 'text')}, "
                "which makes suggestions and word counts unreliable."
            )
            lines = [("Misread", f"{each.file}: {each.cause}") for each in misread]
            session.noticed.emit(Notice(summary, lines, ("Replace…", partial(_ask, session))))

    if session.project.novels.misread.may_exist():
        session.run(
            "Checking the texts", lambda project, progress: project.novels.misread.all(progress), show
        )


def _ask(session: Session) -> None:
    choice = choose(session.front, _QUESTION, (_KEEP, _FOLDER, _AGAIN))
    if choice == _KEEP:
        session.perform(session.project.novels.misread.keep)
    elif choice == _AGAIN:
        _replace(session, [])
    elif choice == _FOLDER and (folder := folder_to_open(session.front, "Choose the novels' folder")):
        _replace(session, [folder])
    else:
        point_out(session)


def _replace(session: Session, paths: list[Path]) -> None:
    def done(report: Rereading) -> None:
        left = session.project.novels.misread.all()
        rest = f" {counted(len(left), 'text is', 'texts are')} still misread." if left else ""
        offer = ("Replace…", partial(_ask, session)) if left else None
        session.noticed.emit(Notice(report.summary + rest, report.remarks, offer))

    session.run(
        "Replacing texts", lambda project, progress: project.novels.misread.replace(paths, progress), done
    )
