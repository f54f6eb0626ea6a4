"""The kinds of decision that steer the ending model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

from engine.decisions.kinds import Holder, Kind, Scope, declare

if TYPE_CHECKING:
    from engine.decisions.editions import Editions


class _Lexicon(TypedDict):
    name: str
    hash: str


def _move_outcome(subject: str, passage: Any, editions: Editions) -> list[tuple[str, Any]]:
    if not passage:
        return [(subject, passage)]
    moved = editions.alignment.passage(*passage)
    return [(subject, list(moved))] if moved else []


OUTCOME = declare(
    "ending",
    Kind(
        Scope.SHARED,
        Holder.ITS_VOLUME,
        tuple[int, int] | bool,
        ("", [200, 400]),
        "evidence",
        move=_move_outcome,
        hidden_while_blind=True,
        caption=lambda _: "passage that tells the outcome",
        in_words=lambda passage: "A marked passage" if passage else "The last pages",
        passages=lambda passage: [tuple(passage)] if passage else [],
    ),
)
SETTINGS = declare(
    "settings",
    Kind(
        Scope.LOCAL, Holder.PROJECT, dict[str, Any], ("endings", {"segments": 80}), in_dataset=lambda *_: True
    ),
)
LEXICON = declare("lexicon", Kind(Scope.LOCAL, Holder.PROJECT, _Lexicon | bool, ("en", False)))
