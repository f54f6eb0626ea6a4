"""Settle a disputed mention where it stands in the text."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.characters.model import Span, tidy
from gui.pages.characters.cast_state import CastState
from gui.widgets import literal


def offer_rulings(casting: CastState, menu: QMenu, span: Span) -> None:
    cast, novel = casting.cast, casting.novel
    disputes = [
        one for one in casting.project.cast.disputes(novel) if one.start < span[1] and span[0] < one.end
    ]
    for dispute in disputes[:1]:
        for annotator in dict.fromkeys(vote.annotator for vote in dispute.votes):
            held = [vote for vote in dispute.votes if vote.annotator == annotator and vote.character]
            names = [
                f"“{tidy(cast.text[vote.start : vote.end])}” is {cast.get(vote.character or '').name}"
                for vote in held
            ]
            caption = f"Settle as {casting.annotators[annotator]} says: {', '.join(names) or 'no mention'}"
            settle = partial(casting.project.cast.mentions.settle, novel, [(dispute, held)])
            menu.addAction(literal(caption), partial(casting.edit, settle))
    menu.addSeparator()
