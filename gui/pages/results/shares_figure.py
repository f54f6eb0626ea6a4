"""What the figure of a question's shares holds."""

from engine.results.shares import GUESSED, Group, Shares
from engine.wording import counted
from gui.pages.results.figure import PERCENTS, Content, Dot

_MOST_DOTS, _MOST_STEPS = 60, 8


def content_of(shares: Shares, every_answer: bool) -> Content:
    shown = shares.shown
    each = len(shares.answers) if every_answer else 1
    groups = shown[: _MOST_DOTS // each]
    dots = _of_every_answer(groups) if every_answer else _of_the_measure(shares, groups)
    remarks = [
        f"The first {len(groups)} of {len(shown):,} groups." if groups != shown else "",
        f"Not shown: {counted(bare, 'group')} without labels."
        if (bare := len(shares.groups) - len(shown))
        else "",
        shares.method(groups),
        "A guess has a dotted line." if any(dot.dashed for dot in dots) else "",
        f"{shares.lacking} for {counted(shares.without_value, 'novel')}." if shares.without_value else "",
    ]
    novels = counted(sum(len(group.novels) for group in shares.groups), "novel")
    return Content(
        ("Share of each answer" if every_answer else shares.measure.title) + shares.by,
        f"{shares.wording} {novels} by {counted(shares.authors, 'author')}.",
        dots,
        _ticks(*shares.measure.ends) if shares.measure.ends and not every_answer else PERCENTS,
        " ".join(filter(None, remarks)),
        shares.table(),
    )


def _of_every_answer(groups: list[Group]) -> list[Dot]:
    dots = []
    for group in groups:
        for place, (answer, found) in enumerate((group.answers or {}).items()):
            name, counts = ("", "") if place else (group.name, f" of {group.counts}")
            dots.append(Dot(name, found, f"{found.value:.0%}{counts}", answer, group.basis == GUESSED, group))
    return dots


def _of_the_measure(shares: Shares, groups: list[Group]) -> list[Dot]:
    """The second field's values are told apart by shape."""
    dots, above = [], None
    for group in groups:
        if found := group.together:
            name, series = group.key if group.key[1:] else (group.name, "")
            counts = f"{shares.measure.figure(found.value)} of {group.counts}"
            dots.append(
                Dot("" if name == above else name, found, counts, series, group.basis == GUESSED, group)
            )
            above = name
    return dots


def _ticks(low: float, high: float) -> dict[float, str]:
    steps = int(high - low) if high - low in range(1, _MOST_STEPS + 1) else 4
    return {value: f"{value:g}" for value in (low + (high - low) * step / steps for step in range(steps + 1))}
