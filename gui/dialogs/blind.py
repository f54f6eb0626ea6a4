"""What is asked before anything is shown that a blind reader has not seen."""

from engine.codebook.labels import ASSISTED
from gui.dialogs.common import ask
from gui.session import Session

_ASSISTED = (
    "Assisted mode shows the model's suggestions, here and in the Library.\n\nOnce a novel's suggestion has "
    "been on your screen, your label of it counts as assisted, even if you switch back. Agreement leaves "
    "such labels out."
)
_FINISHED = (
    "You will see everybody's labels and all suggestions, and results will count them all.\n\nThis is "
    "recorded, and cannot be undone: no label that you give to these questions afterwards counts as blind."
)


def set_mode(session: Session, mode: str) -> None:
    review = session.project.review
    if mode != review.mode() and (mode != ASSISTED or ask(session.front, _ASSISTED, "Show suggestions")):
        session.perform(lambda: review.set_mode(mode))


def finish_blind(session: Session) -> None:
    if ask(session.front, _FINISHED, "I have finished labelling blind"):
        session.perform(session.project.visibility.finish)
