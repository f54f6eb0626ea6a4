"""Who is named near whom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.characters.model import Character, NovelCast, Section, Span
from engine.errors import Problem
from engine.text.tokens import word_starts

if TYPE_CHECKING:
    import networkx

DEFAULT_WINDOW, WIDEST_WINDOW = 30, 1000


@dataclass(frozen=True)
class Centrality:
    character: Character
    mentions: int
    degree: int  # how many others it meets
    meetings: int
    # The share of the shortest ways between others that lead through it. Frequent meetings make a way short.
    betweenness: float
    # High for those who often meet others who are central. The most central has 1.
    eigenvector: float


@dataclass(frozen=True, eq=False)
class Network:
    """Two characters meet where one is named at most `window` words after the other, in one chapter.

    A mention meets each other character once, at that character's last mention before it.
    """

    characters: list[Character]  # those with a mention that counts, most mentioned first
    counts: list[int]
    edges: dict[tuple[int, int], int]  # two positions in `characters`, the lower first, to their meetings
    window: int
    meetings: NDArray[np.int64]  # rows of the two positions, and the passage's start and end

    def passages(self, one: int, other: int) -> list[Span]:
        """From the first name to the last, in the order of the text. Meetings that overlap make one."""
        rows = self.meetings[(self.meetings[:, :2] == sorted([one, other])).all(axis=1)]
        passages: list[Span] = []
        for start, end in sorted(rows[:, 2:].tolist()):
            if passages and start < passages[-1][1]:
                passages[-1] = (passages[-1][0], max(end, passages[-1][1]))
            else:
                passages.append((start, end))
        return passages

    def centralities(self) -> list[Centrality]:
        """For every character, those with the most meetings first. A large cast takes a second."""
        import networkx

        weights, graph = np.zeros((len(self.characters),) * 2), networkx.empty_graph(len(self.characters))
        for (one, other), weight in self.edges.items():
            weights[one, other] = weights[other, one] = weight
            graph.add_edge(one, other, length=1 / weight)
        between = networkx.betweenness_centrality(graph, weight="length")
        # networkx refuses a network in several pieces. Here the lesser pieces get 0.
        leading = np.abs(np.linalg.eigh(weights)[1][:, -1]) if self.edges else np.zeros(len(weights))
        leading = (leading / (leading.max(initial=0) or 1)).tolist()
        found = [
            Centrality(one, count, graph.degree[at], int(weights[at].sum()), between[at], leading[at])
            for at, (one, count) in enumerate(zip(self.characters, self.counts, strict=True))
        ]
        return sorted(found, key=lambda one: -one.meetings)

    def graph(self) -> networkx.Graph:
        """Nodes are definitive names."""
        import networkx

        graph = networkx.Graph(window=self.window)
        for node, count in zip(self.characters, self.counts, strict=True):
            graph.add_node(node.name, mentions=count, gender=node.gender, protagonist=node.protagonist)
        for (one, other), weight in self.edges.items():
            graph.add_edge(self.characters[one].name, self.characters[other].name, weight=weight)
        return graph


_word_starts = lru_cache(1)(word_starts)


def network(
    cast: NovelCast,
    window: int = DEFAULT_WINDOW,
    include_proposed: bool = False,
    chapters: Sequence[Section] | None = None,
) -> Network:
    """`chapters` are some of `cast.sections`. Without them, all count."""
    if not 1 <= window <= WIDEST_WINDOW:
        raise Problem(f"A window of {window} words will not do. Choose one from 1 to {WIDEST_WINDOW}.")
    mentions = cast.undisputed(include_proposed)
    if chapters is not None:
        mentions = mentions.within((part.start, part.end) for part in chapters)
    present, owners, counts = np.unique(mentions.owners, return_inverse=True, return_counts=True)
    words = np.searchsorted(_word_starts(cast.text), mentions.starts) if len(mentions) else mentions.starts
    parts = np.searchsorted([part.start for part in cast.sections], mentions.starts, "right")
    # A mention stops counting once its character is named again.
    order, again = np.argsort(owners, kind="stable"), np.full(len(owners), len(owners))
    repeats = owners[order[1:]] == owners[order[:-1]]
    again[order[:-1][repeats]] = order[1:][repeats]

    found, earlier, distance = [np.zeros((0, 4), np.int64)], np.arange(len(owners)), 0
    while len(earlier):
        distance += 1
        earlier = earlier[earlier + distance < again[earlier]]
        later = earlier + distance
        is_near = (words[later] - words[earlier] <= window) & (parts[later] == parts[earlier])
        earlier, later = earlier[is_near], later[is_near]
        pairs = np.sort(np.column_stack([owners[earlier], owners[later]]), axis=1)
        found.append(np.column_stack([pairs, mentions.starts[earlier], mentions.ends[later]]))
    meetings = np.concatenate(found)
    packed, weights = np.unique(meetings[:, 0] * len(present) + meetings[:, 1], return_counts=True)
    edges = {
        divmod(pair, len(present)): weight
        for pair, weight in zip(packed.tolist(), weights.tolist(), strict=True)
    }
    return Network([cast.characters[at] for at in present], counts.tolist(), edges, window, meetings)
