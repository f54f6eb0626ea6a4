"""What the user can set about an export, and what it reports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.characters.network import DEFAULT_WINDOW
from engine.endings.settings import MODELS
from engine.errors import Problem
from engine.wording import counted

USUAL_SHARES = (80, 10, 10)
CREDITS = ("title", "creators", "licence", "citation")


@dataclass(frozen=True)
class Options:
    novels: Sequence[int] | None = None  # None means all
    predictions: bool = True
    model: str | None = None  # None means the one in the project's settings
    include_proposed: bool = False
    texts: bool = True
    # These three are None unless chosen. A dataset to publish then holds back, and other formats do not.
    anonymous: bool | None = None
    notes: bool | None = None
    reserved_texts: bool | None = None  # those whose licence reserves all rights
    separate: bool = False  # a folder with a file for each novel
    window: int = DEFAULT_WINDOW  # how many words apart two names may be to meet in a network
    # A dataset is split if either of these is given.
    seed: int | None = None
    shares: Sequence[float] | None = None  # of train, validation and test
    # What a dataset says of itself.
    title: str = ""
    creators: str = ""
    licence: str = ""
    citation: str = ""

    def __post_init__(self) -> None:
        if self.model is not None and self.model not in MODELS:
            raise Problem(f"There is no model “{self.model}”. Choose {' or '.join(MODELS)}.")
        if (self.seed or 0) < 0:
            raise Problem("The seed cannot be negative. Give a whole number such as 0 or 42.")
        shares = USUAL_SHARES if self.shares is None else self.shares
        if len(shares) != 3 or not shares[0] or not all(0 <= share < math.inf for share in shares):
            raise Problem("The splits take three shares, the first above zero. Give them like 80 10 10.")

    def settled(self, is_published: bool) -> "Options":
        """With the format's defaults. A note may quote a novel or give its writer away."""
        anonymous = is_published if self.anonymous is None else self.anonymous
        notes = self.texts and not anonymous and not is_published if self.notes is None else self.notes
        reserved = not is_published if self.reserved_texts is None else self.reserved_texts
        shares = self.shares or (None if self.seed is None else USUAL_SHARES)
        return replace(self, shares=shares, anonymous=anonymous, notes=notes, reserved_texts=reserved)


@dataclass(frozen=True)
class NoGold:
    file: str
    title: str
    reason: str


@dataclass(frozen=True)
class Report:
    format: str
    novels: int
    notes: list[str]  # what was left out, and what a reader should know
    without_gold: list[NoGold]  # of the novels that went in, if the format holds gold labels

    @property
    def summary(self) -> str:
        return f"Exported {counted(self.novels, 'novel')}."
