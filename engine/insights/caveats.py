"""What may flatter a score: novels that the starting model knows, and novels without an author."""

from engine.wording import counted


def overlap_note(shared: int, novels: int) -> list[str]:
    note = (
        f"Everafter's starting model was developed on {shared:,} of these {novels:,} novels. Each is judged "
        "by a version fitted without its author, but the model may still suit them better than others."
    )
    return [note] if shared else []


def authorless_note(novels: int) -> list[str]:
    note = (
        f"No author is known for {counted(novels, 'novel')}. Each counts as an author of its own, which may "
        "flatter the author-wise figures. Give their authors in the Library."
    )
    return [note] if novels else []
