"""How a word map is trained. But for the epochs, the defaults are those of the Novel2Vec study."""

import math
from dataclasses import dataclass, replace

from engine.errors import Problem

ARCHITECTURES = {"cbow": "CBOW", "sg": "SG"}
ARCHITECTURE_NAMES = {"cbow": "continuous bag of words", "sg": "skip-gram"}
# "folded" counts old and new spellings of a word as one; "lemmas" also its inflected forms.
SPELLINGS = {
    "folded": "Old and new spellings as one",
    "written": "Spellings as written",
    "lemmas": "Dictionary forms",
}
AUTOMATIC, STUDY_EPOCHS, _MOST_AUTOMATIC_EPOCHS = 0, 5, 40
# With less text, five epochs leave nearly all vectors pointing the same way.
_ENOUGH_TOKENS = 500_000
MOST_SEEDS = 50  # to check a map with
LIMITS = {
    "window": (1, 50),
    "min_count": (1, 100_000),
    "dimensions": (2, 1000),
    "epochs": (AUTOMATIC, 200),
    "negative": (1, 50),
    "sample": (0, 0.5),
    "learning_rate": (0.001, 0.2),
    "perplexity": (2, 100),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class MapSettings:
    architecture: str = "sg"
    window: int = 5
    min_count: int = 5
    dimensions: int = 300
    epochs: int = AUTOMATIC
    negative: int = 5
    sample: float = 0.001
    learning_rate: float = 0.025
    perplexity: int = 30
    seed: int = 1
    # One thread, since threads update the vectors in an order that no seed fixes.
    repeatable: bool = False
    spelling: str = "folded"
    # Whether pronouns that were marked as mentions become their character's token.
    pronouns: bool = False
    # One token for a figure who is linked across novels, instead of one in each novel.
    link_figures: bool = False

    def __post_init__(self) -> None:
        for name, choices in [("architecture", ARCHITECTURES), ("spelling", SPELLINGS)]:
            if getattr(self, name) not in choices:
                raise Problem(f"The {name} must be one of: {', '.join(choices)}.")
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise Problem(f"Choose a value between {low:,} and {high:,} for “{name.replace('_', ' ')}”.")

    def suited_to(self, tokens: int) -> "MapSettings":
        """With automatic epochs settled. Little text needs more, but too many learn it by heart."""
        enough = round(STUDY_EPOCHS * math.sqrt(max(_ENOUGH_TOKENS / tokens, 1)))
        return replace(self, epochs=self.epochs or min(enough, _MOST_AUTOMATIC_EPOCHS))

    @property
    def short_name(self) -> str:
        """The study's name for such a model: SG-5."""
        return f"{ARCHITECTURES[self.architecture]}-{self.window}"


PRESETS = {
    settings.short_name: settings
    for settings in [
        MapSettings(architecture, window) for architecture in ("sg", "cbow") for window in (5, 2)
    ]
}
