"""What name detection proposes for a novel. Nothing here is a person's decision."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class ProposedCharacter:
    """`name` is the definitive name, unique in the novel; `gender` is "female", "male" or ""."""

    name: str
    gender: str
    kind: str = "person"


@dataclass(frozen=True, eq=False)
class Proposals:
    """Mention i is `text[starts[i]:ends[i]]` and names `characters[owners[i]]`.

    Mentions are sorted and never overlap. They include a title and leave out the possessive 's.
    A doubtful mention may well name somebody else, or nobody. The most mentioned character is first.
    """

    characters: list[ProposedCharacter]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    owners: NDArray[np.intp]
    doubtful: NDArray[np.bool_]
