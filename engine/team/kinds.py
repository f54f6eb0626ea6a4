"""What teamwork adds to a project: kinds of decision, and keys of the file's state."""

from engine.decisions.kinds import Holder, Kind, Scope, declare

# Its subject and value are the UUIDs of one person.
SAME_PERSON = declare(
    "same person",
    Kind(
        Scope.SHARED,
        Holder.PROJECT,
        str,
        ("a1", "b2"),
        in_dataset=lambda *_: False,
        caption=lambda _: "person",
    ),
)
# Its subject is a hand-out's id and a UUID, and its value the time of the merge.
CAME_BACK = declare("came back", Kind(Scope.LOCAL, Holder.PROJECT, int, ("a1 b2", 1_700_000_000_000_000)))

MESSAGE = "message"  # from the hand-out's maker
SENT_BACK = "sent back"  # the file holds the work of the people with these UUIDs, but not their texts
OWN_SHARE = "own share"  # the novels that were dealt to the maker of hand-outs
HANDED_OUT = "handed out"  # in their maker's file: who got which novels
