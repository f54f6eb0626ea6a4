"""Where a cast, as it stands, is most likely to be wrong, and by how many mentions.

The chances are set by judgement, not fitted. `docs/figures.md` says how well they hold.
"""

from functools import cached_property

from engine.characters.likely_errors.forms import Doubt, Forms
from engine.characters.likely_errors.generations import turns
from engine.characters.likely_errors.mixed_names import mixed_names, nobodies
from engine.characters.likely_errors.second_names import second_names

_UNSUSPECTED = 0.002  # the chance that a proposed mention is wrong with nothing against it


class Doubts(Forms):
    @cached_property
    def all(self) -> list[Doubt]:
        """The most worthwhile first."""
        doubts = [*nobodies(self), *mixed_names(self)]
        if self.form_names:
            doubts += [*second_names(self), *turns(self)]
        return sorted(doubts, key=lambda doubt: -doubt.gain)

    @property
    def wrong(self) -> float:
        """How many of the names are expected to be wrong in all."""
        return _UNSUSPECTED * self.names.undecided.sum() + sum(doubt.wrong for doubt in self.all)
