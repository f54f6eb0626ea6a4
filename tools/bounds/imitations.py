"""Make training books: a novel's beginning or end, with others' front or back matter, set in many ways."""

import random
import re
import string
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.readers.edges import Side
from engine.readers.headings import heading
from engine.readers.layout import is_end_mark
from engine.readers.story import Book
from engine.text.paragraphs import flow
from engine.text.scans import whole_words
from tools.bounds.books import FOLDS, Labelled

# How a paragraph is set off from the one before.
LINE, PARAGRAPH, SECTION = 1, 2, 3
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_MISREADINGS = dict(zip("ehnrcsmuiltEHNRTIDO", "cbutefnnl1!FBXKIlOQ", strict=True))


class Paragraph(NamedTuple):
    gap: int
    text: str


Run = list[Paragraph]


@dataclass(frozen=True)
class Parts:
    book: Labelled
    front: Run
    story: Run
    back: Run
    heroes: list[str]

    @classmethod
    def of(cls, book: Labelled) -> "Parts":
        whole = Book.of(book.document)
        text = flow(whole.text)
        start = text.rfind("\n", 0, book.start) + 1 if book.start is not None else whole.start
        above = [
            each.start for each in whole.chapters if 0 < start - each.start < 900 and heading(each.title)
        ]
        start = above[-1] if above else start
        closing = re.compile(r"[^\w\n]*").match(text, book.end or whole.end)
        end = closing.end() if closing else whole.end
        # What markup has as front and back matter is the best material.
        first, last = (0, len(text)) if book.is_tei else (whole.start, whole.end)
        story, back = _run(text[start:end]), _run(text[end:last])
        names = Counter(re.findall(r"(?<=[a-z], )[A-Z][a-z]{2,}", text[start : start + 200_000]))
        heroes = [name for name, _ in names.most_common(5)] or ["Anna"]
        story = story[:-1] if is_end_mark(story[-1].text) else story
        back = back[1:] if back and is_end_mark(back[0].text) else back
        return cls(book, _run(text[first:start]), story, back, heroes)


def _run(text: str) -> Run:
    found = re.findall(r"(\s*)(\S[^\n]*)", text)
    least = int("\n\n" not in text[10:].strip())
    return [
        Paragraph(min(max(gap.count("\n") + least, 1), 3), " ".join(whole_words(line).split()))
        for gap, line in found
    ]


@cache
def _samples(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"samples-{language}.toml").read_text("utf-8"))


class Imitator:
    """Draws only on the books and the sample passages of one fold, so that the others can test the result."""

    def __init__(self, own: Parts, others: list[Parts], side: Side, seed: int) -> None:
        self.own, self.side, self.random = own, side, random.Random(seed)
        self.samples = _samples(own.book.language)
        self.key = "front" if side == "start" else "back"
        self.matter = [run for each in others if len(run := getattr(each, self.key)) > (side == "start") * 2]
        self.others, self.number = others, 0
        self.style = self.random.choice(["wrapped"] * 4 + ["markup"] * 3 + ["lines", "scan", "scan"])

    def book(self) -> tuple[str, int]:
        """A text, and the offset of the story's bound in it."""
        size = self.random.choice([0, 0, 3000, 12_000, 45_000, 45_000, 45_000, 45_000, 70_000])
        story = self._opening(size) if self.side == "start" else self._ending(size)
        matter = self._matter(is_tiny=not size) if self._chance(0.8 if self.side == "start" else 0.6) else []
        before, after = (matter, story) if self.side == "start" else (story, matter)
        # Another language: the same form, in words that the model has never met.
        letters = self.random.sample(string.ascii_lowercase, 26) if self._chance(0.04) else []
        setter = _Setter(self.style, self.random, "".join(letters))
        first, second = setter.set(before).lstrip(), setter.set(after)
        if (
            self.side == "end"
            and self.style == "scan"
            and self._chance(0.25)
            and re.search(r"[a-z]{2}[.!?]\W?$", first[-5:])
        ):
            second = (
                second.lstrip() if re.match(r"\s*[A-Z][a-z]", second) else second
            )  # run in, as a page's text
        bound = len(first) + (len(second) - len(second.lstrip()) if self.side == "start" else 0)
        return first + second, bound

    def _chance(self, chance: float) -> bool:
        return self.random.random() < chance

    def _excerpt(self, at: int, size: int, step: int) -> Run:
        run = []
        while size > 0 and 0 <= at < len(self.own.story):
            run.append(self.own.story[at])
            size, at = size - len(run[-1].text), at + step
        return run[::step]

    def _prose(self, source: Parts) -> Run:
        at = self.random.randrange(len(source.story))
        found = [each for each in source.story[at : at + 200] + source.story[:200] if len(each.text) > 120]
        return [Paragraph(PARAGRAPH, each.text) for each in found[: self.random.choice([1, 3, 8, 25])]]

    def _verse(self) -> Run:
        """Broken into short lines, any prose looks enough like verse."""
        text = " ".join(each.text for each in self._prose(self.own))[
            : self.random.choice([150, 300, 1000, 5000])
        ]
        lines = [line[0].upper() + line[1:] for line in re.findall(r"(\w.{15,40})(?: |$)", text)]
        stanza = self.random.choice([4, 6, 1000, 1])
        return [Paragraph(LINE if number % stanza else PARAGRAPH, line) for number, line in enumerate(lines)]

    def _tiny_story(self) -> Run:
        """A few sentences, as in a sketch or in a file made to try the program."""
        text = " ".join(
            each.text for each in self._excerpt(self.random.randrange(len(self.own.story)), 3000, -1)
        )
        sentences = re.findall(r"(?<=[.!?] )[A-Z][a-z][^.!?\"“”»«]{30,180}[a-z]{3}\.", text) or [text[:150]]
        pool, style = (
            sentences[: self.random.choice([2, 3, 5, 30])],
            self.random.choice(self.samples["chapters"]),
        )
        run: Run = []
        is_divided, is_repeated = self._chance(0.7), self._chance(0.5)
        self.number = 0
        for _ in range(self.random.randint(1, 4)):
            run += self._filled(style, counts=True) if is_divided else []
            lines = self.random.choices(pool, k=1 if is_repeated else 12) * 12
            run += [Paragraph(PARAGRAPH, line) for line in lines[: self.random.randint(1, 12)]]
        return [*run, Paragraph(PARAGRAPH, sentences[-1])]

    def _chapter_starts(self) -> list[int]:
        return [
            at
            for at, each in enumerate(self.own.story)
            if at > 20 and len(each.text) < 80 and heading(each.text)
        ]

    def _opening(self, size: int) -> Run:
        story, samples = self.own.story, self.samples
        if not size:
            return self._tiny_story()
        if self.own.book.start is not None and self._chance(0.6):
            run = self._excerpt(0, size, 1)
            if self._chance(0.15):
                # The first chapter's heading is missing or misread.
                run = [each for each in run[:3] if not heading(each.text)] + run[3:]
                run[(at := self.random.randint(3, 15)) : at] = self._drawn(
                    ["II", "II.", "2", samples["chapters"][0].replace("{I}", "II").replace("{1}", "2")]
                )
        else:
            at = self.random.choice(self._chapter_starts()[:-1] or [len(story) // 3])
            at = next((row for row in range(at, len(story)) if len(story[row].text) > 70), len(story) // 3)
            self.number = self.random.randint(3, 10) if self._chance(0.12) else 0  # a later volume
            top = self._drawn(samples["parts"]) if self._chance(0.15) else []
            top += self._drawn(
                self.random.choice([samples["chapters"]] * 4 + [["{TITLE}", "{Title}", ""]]), counts=True
            )
            run = top + self._excerpt(at, size, 1)
        if self._chance(0.15) and self.number < 3:
            # A prologue may have other people, or speak to the reader as a preface does.
            title = self._drawn([*samples["story"]["openings"], "", "", ""])
            is_named = bool(title and heading(title[0].text))
            prologue = self._prose(
                self.own if self._chance(0.5) or not is_named else self.random.choice(self.others)
            )
            prologue = self._tiny_story()[-1:] if self._chance(0.15) else prologue
            if is_named and self._chance(0.3):
                prologue = self._drawn(self._in_fold("prose"), PARAGRAPH) + prologue
            run = title + prologue + run
        return run

    def _ending(self, size: int) -> Run:
        story, samples = self.own.story, self.samples["story"]
        stops = self.random.choice(
            [[len(story)]] * 3 + [self._chapter_starts()] * 2 + [range(len(story) // 2, len(story))]
        )
        run = (
            self._excerpt(self.random.choice(stops or [len(story)]) - 1, size, -1)
            if size
            else self._tiny_story()
        )
        if size and run[-1] is not story[-1]:
            # A volume or a chapter may have back matter of its own.
            own = {title.lower().strip(".:") for title in self.samples["back"]["plain_headings"]}
            marks = [
                at
                for at, each in enumerate(run)
                if is_end_mark(each.text) or each.text.lower().strip(".:") in own
            ]
            run = run[: marks[0]] if marks and marks[0] > 5 else run
            while len(run) > 1 and (len(run[-1].text) < 25 or not re.search(r"[a-z][.!?]\W*$", run[-1].text)):
                run.pop()

        def insert(added: Run) -> None:
            at = len(run) - self.random.choice([1, 1, 2, 3, 5, 10, 25, 60, 120])
            if at > 0 and sum(len(each.text) for each in run[at:]) > 60:
                run[at:at] = added

        if self._chance(0.4):
            words = self.random.choice(run).text.split()[:4]
            closings = (
                samples["closings"] if self._chance(0.7) else [re.sub(r"[^\w ]", "", " ".join(words)).upper()]
            )
            is_after_the_end = self._chance(0.12)
            insert(
                self._drawn(self.samples["end_marks"]) + self._drawn(samples["closings"][:7])
                if is_after_the_end
                else self._drawn(closings)
            )
        if self._chance(0.04):
            insert(
                self._drawn(self.samples["chapters"][:3], counts=True)
                + self._drawn(self.samples["back"]["headings"])
            )
        if self._chance(0.2):
            insert(self._drawn(samples["asides"]))
        if self._chance(0.04) and len(words := run[-1].text.split()) > 20:
            # The last words stand apart, as a motto does.
            motto = " ".join(words[-self.random.randint(3, 9) :])
            run[-1:] = [
                Paragraph(PARAGRAPH, run[-1].text.removesuffix(motto).strip()),
                Paragraph(PARAGRAPH, motto.upper()),
            ]
        if self.style == "scan" and self._chance(0.1) and len(words := run[-1].text.split()) > 20:
            # A note at the foot of the page before the last.
            halves = [Paragraph(PARAGRAPH, " ".join(half)) for half in (words[:9], words[9:])]
            run[-1:] = [halves[0], *self._drawn(["* {Title}, p. {n}.", "† {word}."]), halves[1]]
        if self.style == "wrapped" and self._chance(0.1):
            lead, last = self.random.choice(samples["leads"]), run.pop().text.lstrip("\"“»„'‘")
            rest = last[0].lower() + last[1:] if self._chance(0.6) else last
            run += [Paragraph(PARAGRAPH, lead), Paragraph(LINE, rest)]
        if self._chance(0.08):
            run += self._drawn(["* * *", "", ""]) + self._verse()
        if self._chance(0.28):
            run += self._drawn(["* * * * *", "", "", ""]) + self._drawn(
                samples["last_words"], self.random.choice([PARAGRAPH, SECTION])
            )
        return run + (self._drawn(self.samples["end_marks"]) if self._chance(0.4) else [])

    def _matter(self, is_tiny: bool) -> Run:
        own = getattr(self.own, self.key)
        if own and not is_tiny and self._chance(0.3):
            return own
        run: Run = []
        for _ in range(self.random.choice([1, 1, 1, 2, 2, 3, 4])):
            kind = self.random.random()
            if kind < (0.1 if is_tiny else 0.35) and self.matter:
                run += self._piece_of(self.random.choice(self.matter))
            elif kind < 0.62:
                run += self._appendix() if self.side == "end" and self._chance(0.25) else self._headed_prose()
                run += (
                    self._drawn(self.samples["end_marks"])
                    if self.side == "end" and self._chance(0.25)
                    else []
                )
            else:
                run += self._drawn(["* * * * *", "", "", ""]) + self._drawn(self._in_fold("pieces"))
        return run

    def _appendix(self) -> Run:
        """Letters and documents that only their heading tells from story."""
        run = self._drawn(self.samples["back"]["plain_headings"])
        mark, self.number = self.random.choice(["", "", *self.samples["back"]["marks"]]), 0
        run += self._drawn(self._in_fold("prose"), PARAGRAPH) if self._chance(0.5) else []
        for each in self._prose(self.own if self._chance(0.15) else self.random.choice(self.others)):
            run += self._filled(
                mark * self._chance(0.5) + re.sub("[{}|]", "", each.text), PARAGRAPH, counts=True
            )
        return run

    def _in_fold(self, name: str) -> list[str]:
        return self.samples[self.key][name][self.own.book.fold :: FOLDS]

    def _piece_of(self, run: Run) -> Run:
        titles = [
            at
            for at, each in enumerate(run)
            if each.gap > LINE and len(each.text) < 50 and not is_end_mark(each.text)
        ]
        first = self.random.choice(titles) if titles and self._chance(0.5) else 0
        piece = run[first : first + self.random.choice([3, 10, 30, 1000])]
        # A piece of a list of contents could not be told from the first chapter's heading.
        while len(piece) > 1 and heading(piece[-1].text):
            piece = piece[:-1]
        return [Paragraph(SECTION, piece[0].text), *piece[1:]]

    def _headed_prose(self) -> Run:
        samples = self.samples[self.key]
        # Nobody can list all headings.
        run = self._drawn(samples["headings"] if self._chance(0.92) else ["{TITLE}", "{Title}"])
        real = [each for matter in self.matter for each in matter if len(each.text) > 300]
        mark, self.number = self.random.choice(samples.get("marks", [""])), 0
        use_real = real and self._chance(0.4)
        for _ in range(self.random.choice([1, 2, 2, 3, 5, 12])):
            written = " ".join(self.random.choices(self._in_fold("prose"), k=self.random.choice([1, 1, 2])))
            prose = re.sub(r"[{}|]", "", self.random.choice(real).text) if use_real else written
            run += self._filled(mark + prose, PARAGRAPH, counts=True)
        return run + (
            self._drawn(samples["signatures"], PARAGRAPH)
            if "signatures" in samples and self._chance(0.5)
            else []
        )

    def _drawn(self, templates: list[str], gap: int = SECTION, counts: bool = False) -> Run:
        return self._filled(self.random.choice(templates), gap, counts)

    def _filled(self, template: str, gap: int = SECTION, counts: bool = False) -> Run:
        self.number += counts
        while "{" in template:
            template = re.sub(r"\{([^{}]*)\}", lambda slot: self._slot(slot[1]), template)
        found = re.findall(r"(\|*)([^|]+)", template)
        return [Paragraph(len(bars) or gap, line.replace("¦", "|")) for bars, line in found]

    def _slot(self, slot: str) -> str:
        if "/" in slot:
            return self.random.choice(slot.split("/"))
        numbers = {
            "n": self.random.randint(1, 300),
            "year": self.random.randint(1700, 1990),
            "1": self.number,
        }
        if slot in numbers or slot == "I":
            return str(numbers.get(slot, _ROMAN[(self.number - 1) % len(_ROMAN)]))
        value = self.random.choice(self.own.heroes if slot.lower() == "hero" else self.samples[slot.lower()])
        return value.upper() if slot.isupper() else value[0].upper() + value[1:] if slot.istitle() else value


class _Setter:
    """Sets paragraphs as an e-text, as markup gives them, one a line, or as a scan."""

    def __init__(self, style: str, chance: random.Random, letters: str) -> None:
        self.style, self.random = style, chance
        self.cipher = str.maketrans(string.ascii_letters, letters + letters.upper()) if letters else None
        self.width = chance.randint(38, 62) if style == "scan" else chance.randint(64, 76)
        self.wide = chance.choice([2, 3, 3, 5]) if style in ("wrapped", "scan") else 2
        self.noise = chance.choice([0.002, 0.01, 0.03]) if style == "scan" else 0
        self.is_wrapped = style == "wrapped" or (style == "scan" and chance.random() < 0.7)

    def set(self, run: Run) -> str:
        pieces = []
        for gap, text in run:
            if self.cipher and not (heading(text) or is_end_mark(text)):
                text = text.translate(self.cipher)
            if self.noise:
                text = self._misread(text)
            if self.is_wrapped and len(text) > self.width:
                text = re.sub(rf"(.{{1,{self.width}}})(?: |$)", "\\1\n", text).rstrip()
            if self.noise and self.is_wrapped and len(text) > 400 and self.random.random() < 0.4:
                # The turn of a page.
                at = text.find("\n", len(text) // 2) + 1
                text = f"{text[:at]}\n\n{text[at:]}"
            pieces += ["\n" * (1 if self.style == "lines" else self.wide if gap == SECTION else gap), text]
        return "".join(pieces)

    def _misread(self, text: str) -> str:
        letters = list(text)
        rate = self.noise * (3 if text.isupper() else 1)
        for _ in range(int(len(text) * rate + self.random.random())):
            at = self.random.randrange(len(text))
            letters[at] = (
                _MISREADINGS.get(text[at], text[at])
                if self.random.random() < 0.8
                else self.random.choice("^*.'■~")
            )
        return "".join(letters)
