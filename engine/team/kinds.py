"""The kinds of decision that teamwork adds, and how each kind travels between files."""

import json

from store.merging import Row

RULING, GOLD_RULE = "ruling", "gold rule"
SAME_PERSON = "same person"  # subject and value are the UUIDs of one person
LINE_OF_WORK = "line of work"  # whose work a copy of this file holds
LINE_STEPS = "steps of a line"  # the dates of that copy's steps, as far as they were merged
SAW_LABELS = "saw labels"  # its maker looked at others' labels before giving one

# What a line of work says of the annotator in that copy.
SAME, APART, ASSUMED_SAME = "same", "apart", "assumed same"
# In a file's state: what a hand-out and its copies are known by, and the novels dealt to their maker.
HANDOUT, OWN_SHARE = "hand-out", "own share"
HANDED_OUT = "handed out"  # in their maker's state: who got which novels

# Each file keeps its own.
NEVER_MERGED = frozenset({"settings", "lexicon", GOLD_RULE, LINE_OF_WORK, LINE_STEPS})
# What a colleague needs in order to read the same novels by the same rules. It gives no judgement away.
GROUNDWORK = frozenset({"present", "volume", "bounds", "exclusion", "metadata", "author", "guideline"})


def substance(row: Row | None) -> str | None:
    """What a decision says, without the record of how a label was made."""
    if row is None or row.value is None:
        return None
    return json.loads(row.value)["label"] if row.kind == "label" else row.value
