"""Choose the definitive name of each character from the spellings that the novel uses."""

from collections import Counter
from itertools import chain, count

from engine.characters.detection.candidates import Candidate
from engine.characters.detection.lexicon import Lexicon
from engine.characters.detection.names import Name, is_wifes_name
from engine.characters.detection.profiles import Roles
from engine.text.tokens import lower_case


def definitive_names(mentions_by_person: list[list[Candidate]], roles: Roles) -> list[str]:
    """One name each, all different. Earlier people have the first choice."""
    chosen: dict[str, str] = {}
    for mentions in mentions_by_person:
        options = _options(mentions, roles)
        numbered = (f"{options[0]} ({number})" for number in count(2))
        name = next(option for option in chain(options, numbered) if option.casefold() not in chosen)
        chosen[name.casefold()] = name
    return list(chosen.values())


def _options(mentions: list[Candidate], roles: Roles) -> list[str]:
    counts = Counter(mention.name for mention in mentions)
    spellings = {name: _spelling(name, mentions, roles.lexicon) for name in counts}
    called = Counter(
        {n: c for n, c in counts.items() if len(n.words) == 1 and not n.title and roles.is_given(n)}
    )
    full = [name for name in counts if len(name.words) > 1 and len(name.words[0]) > 1]
    if len(mentions) > 20:
        # A surname that occurs just once may be any capitalised word.
        full = [
            n
            for n in full
            if n.title
            or roles.closing[n.words[-1]] + roles.addressed[n.words[-1]] > 1
            or n.words[-1:] in {other.words for other in counts}
        ]

    def merit(name: Name) -> float:
        """A title tells whose surname it is; a given name needs none."""
        if len(name.words) != 1:
            return counts[name] if name.words else 0
        is_needless = called and roles.is_given(name) and not name.is_exalted
        is_telling = name in called or (name.title and name.kind != "kin" and not is_needless)
        return counts[name] * (15 if is_telling else 1)

    options = [spellings[name] for name in sorted(counts, key=merit, reverse=True)]
    if full:
        uses = Counter(mention.name.words for mention in mentions)
        best = max(full, key=lambda name: (uses[name.words], counts[name]))
        # A given name that is told once, and never used, is not how readers know anybody.
        if uses[best.words] + called.total() + uses[best.words[:1]] >= min(len(mentions) / 25, 8):
            options.insert(0, _full_name(best, spellings, called, roles.lexicon))
    elif called.total() >= len(mentions) / 4:
        titled = [name for name in counts if name.words and name.title and not roles.is_given(name)]
        if titled:
            surname = spellings[max(titled, key=counts.__getitem__)].split()[-1]
            options.insert(0, f"{spellings[called.most_common(1)[0][0]]} {surname}")
    return options


def _full_name(name: Name, spellings: dict[Name, str], called: Counter[Name], lexicon: Lexicon) -> str:
    """With the given name that the novel prefers (`Louisa Vey` for `Loo Vey`), and then without `Miss`."""
    words = spellings[name].split()
    places = [place for place, word in enumerate(words) if lower_case(word) == name.words[0]]
    if not called or not places or is_wifes_name(name, lexicon):
        return spellings[name]
    usual = spellings[called.most_common(1)[0][0]]
    given = (
        usual
        if len(usual) > len(words[places[0]]) and lower_case(usual) in lexicon.given_names
        else words[places[0]]
    )
    titles = words[: places[0]] if name.is_exalted else []
    return " ".join([*titles, given, *words[places[0] + 1 :]])


def _spelling(name: Name, mentions: list[Candidate], lexicon: Lexicon) -> str:
    """The usual spelling, without case endings or shouting."""
    counts = Counter(mention.spelling for mention in mentions if mention.name == name)
    last = name.words[-1] if name.words else ""
    spelling = max(
        counts,
        key=lambda one: (lower_case(one).endswith(last) != name.is_family, not one.isupper(), counts[one]),
    )
    words = [word.title() if word.isupper() else word for word in spelling.split()]
    if name.is_family and lower_case(spelling).endswith(last):
        words[-1] += "s" * (not last.endswith("s"))
    if name.is_family or not name.words:
        return " ".join([lexicon.family_article, *words])
    if lower_case(words[-1]).startswith(last):
        words[-1] = words[-1][: len(last)]
    for place, word in enumerate(words[:-1]):
        if title := lexicon.title(lower_case(word)):
            word = title.word if lower_case(word).startswith(title.word) and word.isalpha() else word
            words[place] = word[0].upper() + word[1:]
    return " ".join(words)
