"""Read some wordings as other names than they spell, in the light of the document's other names."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

from spacy_power.entities.names.evidence import Wordings
from spacy_power.entities.names.parsing import Name
from spacy_power.entities.tables import gazetteer, given_names, nouns

# A name that stands alone this often outweighs one odd wording that holds it.
_FAMILIAR = 10


def reread(wordings: Wordings) -> Wordings:
    """Return the mentions under the names by which they are to be matched."""
    return _without_slips(_with_monsieur(wordings))


def _with_monsieur(wordings: Wordings) -> Wordings:
    """Where there is a Madame, "M. Curie" is Monsieur Curie, and not Marie."""
    if not any({"madame", "mademoiselle", "monsieur"}.intersection(name.titles) for name in wordings):
        return wordings

    def read(name: Name) -> Name:
        is_monsieur = len(name.words) > 1 and name.words[0] == "m" and not name.titles
        return Name(("monsieur",), name.words[1:]) if is_monsieur else name

    return _regrouped(wordings, read)


def _without_slips(wordings: Wordings) -> Wordings:
    """A familiar name that the parser has once run into its neighbour, as in "at Dover Harlow said", is no new one."""
    alone = Counter({n.words[0]: len(each) for n, each in wordings.items() if len(n.words) == 1 and not n.titles})
    surnames = {name.core[-1] for name, each in wordings.items() if len(each) > 1 and (name.titles or name.core[1:])}

    def read(name: Name) -> Name:
        core, mentions = name.core, wordings[name]
        word = max(core, key=alone.__getitem__)
        short = Name((), (word,))
        if len(core) == 1 or len(mentions) > 1 or alone[word] < _FAMILIAR or mentions[0].i < wordings[short][0].i:
            return name
        first = core[0]
        is_ordinary = first != word and (first in nouns() or first in gazetteer() or not first.isalpha())
        is_misplaced = first in surnames and len(core) > 2
        opens_badly = len(first) > 1 and (is_misplaced or (is_ordinary and first not in given_names()))
        return short if opens_badly or "of" in core[1:] or any(a == b != a[0] for a, b in pairwise(core)) else name

    return _regrouped(wordings, read)


def _regrouped(wordings: Wordings, read: Callable[[Name], Name]) -> Wordings:
    groups: Wordings = defaultdict(list)
    for name, mentions in wordings.items():
        groups[read(name)] += mentions
    return {name: sorted(mentions, key=lambda mention: mention.i) for name, mentions in groups.items()}
