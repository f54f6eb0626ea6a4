"""`project.cast.characters`: decide on whole characters. Each call is one undo step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.characters.model import (
    ENTRY_KINDS,
    GENDERS,
    IN_BULK,
    LONGEST_NAME,
    OWN_FIELD,
    WAYS,
    Character,
    NovelCast,
    alias_key,
    tidy,
)
from engine.characters.roster import Fact, write_aliases, write_defaults, write_facts
from engine.characters.votes import write_hints
from engine.characters.words import is_pronoun
from engine.errors import Problem
from engine.wording import counted

if TYPE_CHECKING:
    from engine.characters.cast import Cast

DETAILS = ("gender", "protagonist", "narrator", "note", "figure", "kind", "fields")


class CharacterEdits:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.project = cast, cast.project

    def add(self, novel: int, name: str) -> str:
        """Returns the new character's key."""
        name = _free_name(self.cast.of(novel), name)
        with self.project.edit(f"Add {name} to the cast"):
            return self.enlist(novel, {name: []})[name]

    def enlist(self, novel: int, names: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """Inside a step: give each name to those characters, merged, or to a new one. Returns the keys.

        A new key is the name itself, so that colleagues who add the same character agree.
        """
        cast, keys, facts = self.cast.of(novel), {}, list[Fact]()
        taken = {
            *self.cast.roster(novel).facts,
            *self.cast.proposed(novel).keys,
            *self.cast.votes(novel).keys,
        }
        for name, known in names.items():
            key, copy = known[0] if known else name, 1
            while not known and key in taken:
                copy += 1
                key = f"{name} #{copy}"
            keys[name] = key
            facts.append((key, "name", name))
            if len(known) > 1:
                facts += _merged(cast, cast.get(key), [cast.get(other) for other in known[1:]])
        self._write(cast, facts)
        added = [(keys[name], "added", True) for name, known in names.items() if not known]
        write_defaults(self.project, cast.novel, added)
        return keys

    def rename(self, novel: int, key: str, name: str) -> None:
        cast = self.cast.of(novel)
        name = _free_name(cast, name, key)
        with self.project.edit(f"Rename {cast.get(key).name} to {name}"):
            self._write(cast, [(key, "name", name)])

    def describe(self, novel: int, key: str, **details: str | bool | Mapping[str, str]) -> None:
        """Set any of DETAILS. Characters with the same `figure` are linked across novels.

        `fields` are the project's own, by name. An empty value clears one.
        """
        with self.project.edit(f"Edit the details of {self.cast.of(novel).get(key).name}"):
            self.describe_all(novel, {key: details})

    def describe_all(self, novel: int, details: Mapping[str, Mapping[str, Any]]) -> None:
        """Inside a step."""
        cast, facts = self.cast.of(novel), []
        for key, own in details.items():
            for detail, value in own.items():
                if detail not in DETAILS:
                    raise Problem(f"A character has no “{detail}”. Set one of {', '.join(DETAILS)}.")
                if detail == "fields":
                    facts += [(key, *self._own_field(name, given)) for name, given in value.items()]
                else:
                    facts.append((key, detail, value and self._checked(cast, key, detail, value)))
        self._write(cast, facts)

    def _own_field(self, name: str, value: str) -> tuple[str, str]:
        """Spelt as the project has it already, so that `Villain` and `villain` are counted together."""
        name, value, known = " ".join(name.split()), " ".join(value.split()), self.cast.fields()
        if not name or ":" in name or max(len(name), len(value)) > LONGEST_NAME:
            raise Problem(
                f"A field needs a name without a colon, and both it and its value have {LONGEST_NAME} "
                "letters at most. Put longer text in the note."
            )
        if name.casefold() in (*DETAILS, "name", "aliases"):
            raise Problem(f"Every character has “{name}” already. Give your own field another name.")
        name = next((other for other in known if other.casefold() == name.casefold()), name)
        spellings = {other.casefold(): other for other in known.get(name, [])}
        return OWN_FIELD + name, spellings.get(value.casefold(), value)

    def _checked(self, cast: NovelCast, key: str, detail: str, value: Any) -> Any:
        if detail == "gender" and value not in GENDERS:
            raise Problem(f"“{value}” is not one of {', '.join(GENDERS)}. Choose one, or leave it empty.")
        if detail == "kind" and value not in ENTRY_KINDS:
            raise Problem(f"“{value}” is not one of {', '.join(ENTRY_KINDS)}. Choose one.")
        if detail == "figure":
            spellings = {alias_key(known): known for known in self.cast.figures()}
            return spellings.get(alias_key(value), tidy(value))
        return _role(cast, [cast.get(key)]) if detail == "protagonist" else value

    def accept(self, novel: int, keys: Sequence[str]) -> None:
        """Confirm the characters with their genders, kinds and all their proposed mentions."""
        cast = self.cast.of(novel)
        with self.project.edit(f"Accept {_names(cast, keys)}"):
            self.cast.mentions.accept(novel, cast.mentions_of(keys).spans())
            self.accept_guesses(novel, keys)

    def accept_guesses(self, novel: int, keys: Iterable[str] | None = None) -> None:
        """Confirm the proposed genders and kinds of these characters, or of all."""
        cast = self.cast.of(novel)
        chosen = cast.characters if keys is None else list(map(cast.get, keys))
        guesses: list[Fact] = [(one.key, "gender", one.gender) for one in chosen if one.gender_is_proposed]
        guesses += [(one.key, "kind", one.kind) for one in chosen if one.kind_is_proposed]
        with self.project.edit(f"Accept {counted(len(guesses), 'proposed detail')}"):
            self.anchor(novel, [one.key for one in chosen])
            write_defaults(self.project, cast.novel, guesses)

    def reject(self, novel: int, keys: Sequence[str]) -> None:
        """Take the characters out of the cast with their mentions, also after another detection."""
        cast = self.cast.of(novel)
        mentions = cast.mentions_of(keys)
        with self.project.edit(f"Reject {_names(cast, keys)}"):
            self.cast.mentions.remove(novel, mentions.take(~mentions.undecided).spans(), IN_BULK)
            self._write(cast, [(key, "rejected", True) for key in keys])

    def restore(self, novel: int, keys: Sequence[str]) -> None:
        """Bring back the proposals of characters in `of(novel).rejected`."""
        with self.project.edit(f"Restore {counted(len(keys), 'character')}"):
            self._write(self.cast.of(novel), [(key, "rejected", False) for key in keys])

    def merge(self, novel: int, keys: Sequence[str], into: str, take_fuller_name: bool = False) -> None:
        """Make one character of several. No mention is rewritten, so proposals stay proposals."""
        cast = self.cast.of(novel)
        kept, others = cast.get(into), [cast.get(key) for key in dict.fromkeys(keys) if key != into]
        if not others:
            raise Problem("Merging takes at least two characters. Choose another to merge with.")
        with self.project.edit(f"Merge {_names(cast, [other.key for other in others])} into {kept.name}"):
            self._write(cast, _merged(cast, kept, others))
            if take_fuller_name and (name := self.fuller_name(novel, kept, others)):
                self.rename(novel, into, name)

    def fuller_name(self, novel: int, kept: Character, others: Iterable[Character]) -> str:
        """The name of one of the others, if it tells more than the kept one's or a person chose it."""
        prose, roster = self.cast.prose(novel), self.cast.roster(novel)

        def merit(one: Character) -> tuple[bool, int]:
            title, words = prose.name_words(one.name)
            # `Lizzy` and `Miss Vey` tell less than `Elizabeth Vey`, and so does `Mrs. John Vey`.
            is_full = " " in words and not (title and one.gender == "female")
            return bool(roster.fact(one.key, "name")), is_full

        best = max([kept, *others], key=merit)
        return "" if best is kept else best.name

    def split(self, novel: int, key: str, aliases: Sequence[str], name: str = "") -> str:
        """Move the mentions under these aliases to the character of that name, who is added if new.

        The name is by default the first alias. Proposals stay proposals. Returns that character's key.
        """
        cast = self.cast.of(novel)
        old, moved = cast.get(key), cast.mentions_of(key, aliases)
        forms = set(map(alias_key, aliases))
        if not forms or not forms <= set(map(alias_key, old.aliases)):
            raise Problem(f"Choose at least one of the aliases of {old.name} to split off.")
        name = tidy(name or aliases[0])
        if (known := cast.named(name)) == old:
            raise Problem(f"{old.name} keeps that name. Give the character who is split off another.")
        with self.project.edit(f"Split {name} from {old.name}"):
            new = known.key if known else self.add(novel, name)
            self._move_proposals(cast, key, forms, new)
            # The rules move what the detector proposed, but not what answers and lessons have.
            write_hints(
                self.project,
                cast.novel,
                moved.take(moved.hinted | moved.undecided & ~moved.detected).spans(),
                new,
            )
            decided = moved.take(~moved.undecided)
            for way in np.unique(decided.ways):
                part = decided.take(decided.ways == way)
                self.cast.mentions.write(cast, part.rows, [new] * len(part), WAYS[way])
            self.note_roles(novel)
        return new

    def _move_proposals(self, cast: NovelCast, key: str, forms: set[str], new: str) -> None:
        proposed, roster = self.cast.proposed(cast.novel.id), self.cast.roster(cast.novel.id)
        own = proposed.owners({key: 0}) == 0
        pairs = set(zip(proposed.aliases[own].tolist(), proposed.found.owners[own].tolist(), strict=True))
        rules = {(alias_key(cast.aliases[alias]), proposed.keys[origin]) for alias, origin in pairs}
        rules |= {rule for rule, target in roster.rules.items() if roster.follow(target) == key}
        rules = {(alias, origin) for alias, origin in rules if alias_key(alias) in forms}
        self.anchor(cast.novel.id, {new, *(origin for _, origin in rules)})
        write_aliases(self.project, cast.novel, [(*rule, new) for rule in sorted(rules)])

    def note_roles(self, novel: int) -> None:
        """Inside a step that moved mentions: bring the aliases in protagonists' marks up to date."""
        roster = self.cast.roster(novel)
        if any(roster.fact(key, "protagonist") for key in roster.present()):
            cast = self.cast.of(novel)
            roles = {one.key: _role(cast, [one]) for one in cast.characters if one.protagonist}
            changed = [key for key, role in roles.items() if role != roster.fact(key, "protagonist")]
            write_facts(self.project, cast.novel, [(key, "protagonist", roles[key]) for key in changed])

    def anchor(self, novel: int, keys: Iterable[str]) -> None:
        """Inside a step: note proposed characters' commonest aliases, to know them after another run."""
        roster, proposed = self.cast.roster(novel), self.cast.proposed(novel)
        new = {key for key in keys if not roster.fact(key, "anchor")}
        anchors = [(key, "anchor", proposed.anchors[key]) for key in new if key in proposed.anchors]
        write_defaults(self.project, self.project.novels.get(novel), anchors)

    def _write(self, cast: NovelCast, facts: list[Fact]) -> None:
        merged_into = {value for _, field, value in facts if field == "into"}
        self.anchor(cast.novel.id, {key for key, _, _ in facts} | merged_into)
        write_facts(self.project, cast.novel, facts)


def _merged(cast: NovelCast, kept: Character, others: list[Character]) -> list[Fact]:
    """No detail that a person entered is lost."""
    every = [kept, *others]
    facts: list[Fact] = [(other.key, "into", kept.key) for other in others]
    details = {
        "gender": next((one.gender for one in every if one.gender and not one.gender_is_proposed), ""),
        "protagonist": any(one.protagonist for one in every) and _role(cast, every),
        "narrator": any(one.narrator for one in every),
        "note": " / ".join(dict.fromkeys(one.note for one in every if one.note)),
        "figure": next((one.figure for one in every if one.figure), ""),
    }
    details |= {OWN_FIELD + name: value for one in reversed(every) for name, value in one.fields.items()}
    return facts + [(kept.key, detail, value) for detail, value in details.items() if value]


def _role(cast: NovelCast, characters: list[Character]) -> dict[str, list[str]]:
    """A protagonist's mark holds the aliases, so that the ending model need not read any mentions."""
    aliases = {alias for character in characters for alias in character.aliases}
    return {"aliases": sorted(alias for alias in aliases if not is_pronoun(alias, cast.novel.language))}


def _names(cast: NovelCast, keys: Sequence[str]) -> str:
    return cast.get(keys[0]).name if len(keys) == 1 else counted(len(keys), "character")


def _free_name(cast: NovelCast, name: str, own_key: str | None = None) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Problem(f"A character needs a name of 1 to {LONGEST_NAME} letters. Type one.")
    if (other := cast.named(name)) and other.key != own_key:
        raise Problem(f"“{other.name}” is in the cast already. Merge the two, or choose another name.")
    return name
