"""What a summary may count without giving away a label or a suggestion that the reader must not see yet."""

import numpy as np

from engine.statistics import SMALLEST_GROUP, Flags


def countable(hidden: Flags, *verdicts: Flags) -> Flags:
    """Hidden novels count only if they are enough to hide among, and do not all share one verdict."""
    is_safe = hidden.sum() >= SMALLEST_GROUP and all(len(np.unique(each[hidden])) > 1 for each in verdicts)
    return ~hidden | is_safe
