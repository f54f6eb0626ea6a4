"""The network of who is named near whom, as GraphML."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.characters.network import network
from engine.exports.corpus import Add, Corpus, Entry
from engine.library.novel import Novel
from engine.xml_text import XML_DECLARATION, escaped

_NODE = {"label": "string", "novel": "string", "file": "string", "gender": "string", "figure": "string"}
_NODE |= {"protagonist": "boolean", "narrator": "boolean", "mentions": "int"}
_KEYS = {"graph": {"window": "int"}, "node": _NODE, "edge": {"weight": "int"}}
_PROPOSAL_KEYS = {
    "node": {"status": "string", "proposed_mentions": "int"},
    "edge": {"confirmed_weight": "int", "proposed_weight": "int"},
}


@contextmanager
def write(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    """Most programs read only a file's first graph, so several novels are islands of one."""
    numbers = {novel.id: f"{number}: " * (len(novels) > 1) for number, novel in enumerate(novels, 1)}
    keys = [
        f'<key id="{name}" for="{scope}" attr.name="{name}" attr.type="{kind}"/>\n'
        for declared in [_KEYS, _PROPOSAL_KEYS if corpus.options.include_proposed else {}]
        for scope, kinds in declared.items()
        for name, kind in kinds.items()
    ]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{XML_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.writelines([*keys, f'<graph edgedefault="undirected">{_data(window=corpus.options.window)}\n'])
        yield lambda entry: file.writelines(_island(corpus, entry, numbers[entry.novel.id]))
        file.write("</graph>\n</graphml>\n")


def _data(**values: Any) -> str:
    spelled = {key: str(one).lower() if isinstance(one, bool) else one for key, one in values.items()}
    return "".join(f'<data key="{key}">{escaped(one)}</data>' for key, one in spelled.items() if one != "")


def _island(corpus: Corpus, entry: Entry, prefix: str) -> Iterator[str]:
    """`weight` counts all meetings that are exported, since Gephi deletes an edge of weight 0."""
    names, novel, with_proposals = entry.names, entry.novel, corpus.options.include_proposed
    ids = {}
    for owner, member in names.members.items():
        ids[names.cast.characters[owner].key] = identifier = escaped(prefix + member.name)
        facts = {name: getattr(member, name) for name in _NODE if hasattr(member, name)}
        if with_proposals:
            facts |= {name: getattr(member, name) for name in _PROPOSAL_KEYS["node"]}
        data = _data(label=member.name, novel=novel.title, file=novel.file, **facts)
        yield f'<node id="{identifier}">{data}</node>\n'

    def edges(include_proposed: bool) -> dict[tuple[str, str], int]:
        found = network(names.cast, corpus.options.window, include_proposed)
        keys = [character.key for character in found.characters]
        return {(ids[keys[one]], ids[keys[other]]): weight for (one, other), weight in found.edges.items()}

    decided = edges(False)
    proposed = edges(True) if names.mentions.undecided.any() else decided
    for pair in decided | proposed:
        weight = max(decided.get(pair, 0), proposed.get(pair, 0))
        apart = (
            {"confirmed_weight": decided.get(pair, 0), "proposed_weight": weight} if with_proposals else {}
        )
        data = "".join(
            f'<data key="{key}">{count}</data>' for key, count in ({"weight": weight} | apart).items()
        )
        yield f'<edge source="{pair[0]}" target="{pair[1]}">{data}</edge>\n'
