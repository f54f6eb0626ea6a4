"""What the Characters page says about how far a novel's names have come."""

from engine.characters.model import DISPUTED, NovelCast
from engine.characters.words import can_find
from engine.text.language import language
from engine.wording import counted


def progress(cast: NovelCast) -> str:
    if cast.is_done:
        return f"Done ✓  {counted(len(cast.mentions), 'mention')}"
    done, disputed = sum(part.done for part in cast.sections), int((cast.mentions.status == DISPUTED).sum())
    parts = [
        f"{disputed:,} disputed" * bool(disputed),
        f"{done} of {counted(len(cast.sections), 'chapter')} done" * bool(done or cast.is_sample),
        f"{int(100 * cast.share_confirmed)}% confirmed" * bool(len(cast.mentions)),
    ]
    return "  ·  ".join(filter(None, parts))


def nothing_yet(cast: NovelCast, is_unsearched: bool) -> str:
    by_hand = "select a name in the text and press G, or import a list from the Cast menu."
    if is_unsearched:
        return f"Let Everafter propose the cast, for you to correct.\nOr {by_hand}"
    if not cast.is_sample and not can_find(cast.novel.language):
        name = language(cast.novel.language).name
        return f"Names cannot be found in this language ({name}).\n\nTo begin, {by_hand}"
    return f"The cast is empty. To begin, {by_hand}"


def notice(cast: NovelCast, is_outdated: bool) -> str:
    if cast.is_sample:
        titles = "; ".join(part.title + " ✓" * part.done for part in cast.sections)
        return f"To measure agreement, this copy has no proposals. Mark the names in these chapters: {titles}"
    if is_outdated:
        return "This novel's proposals are missing or out of date. Finding names keeps all your decisions."
    return ""
