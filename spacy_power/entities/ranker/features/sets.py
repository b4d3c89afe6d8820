"""The registered sets of features. A resolver's file names its set, and a released set never changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.entities.ranker.features import discourse, meaning, mentions, pairs
from spacy_power.entities.ranker.features.candidates import nearest_and_named_candidates, nearest_candidates
from spacy_power.entities.ranker.features.pair_table import Fact, PairTable, first_of
from spacy_power.entities.ranker.features.table import Family, Ints, MentionTable
from spacy_power.errors import PowerError

# The room for a pair feature's values, which it has once for each of "she" or "he", "they", "it" and nouns.
_MOST_VALUES = 64
_ANAPHOR_CLASSES = 4


@dataclass(frozen=True)
class Pairs:
    """The choices before the resolver. All indices point into `mentions`.

    Attributes:
        mentions: The mentions that the network looks at.
        anaphors: (n_anaphors,) the mentions to resolve, in order.
        candidates: (n_anaphors, WIDTH) their possible antecedents, padded with -1.
        features: (n_pairs, n_features) value numbers below the set's `n_values`, for the pairs in row order.
    """

    mentions: list[Mention]
    anaphors: Ints
    candidates: Ints
    features: NDArray[np.int16]

    def indices(self) -> tuple[Ints, Ints]:
        """Return the anaphor and the candidate of each pair."""
        rows, columns = np.nonzero(self.candidates >= 0)
        return self.anaphors[rows], self.candidates[rows, columns]

    @classmethod
    def stack(cls, several: Sequence[Pairs]) -> Pairs:
        """Put the pairs of several documents one after another."""
        starts = accumulate((len(each.mentions) for each in several), initial=0)
        shifted = list(zip(several, starts, strict=False))
        return cls(
            [mention for each in several for mention in each.mentions],
            np.concatenate([each.anaphors + start for each, start in shifted]),
            np.concatenate([np.where(each.candidates < 0, -1, each.candidates + start) for each, start in shifted]),
            np.concatenate([each.features for each in several]),
        )


@dataclass(frozen=True)
class FeatureSet:
    """All that a network is told of a document.

    Attributes:
        select: Returns the mentions to look at.
        candidates: Returns the candidates of each.
        of_mentions: Each returns a list of feature names for each mention.
        of_pairs: Each returns a value for each pair. Their order is part of the set.
    """

    select: Callable[[ParsedDocument], list[Mention]]
    candidates: Callable[[MentionTable], Ints]
    of_mentions: tuple[Callable[[MentionTable], list[list[str]]], ...]
    of_pairs: tuple[Callable[[PairTable], Fact], ...]

    @property
    def n_values(self) -> int:
        """How many values the pair features have between them."""
        return len(self.of_pairs) * _ANAPHOR_CLASSES * _MOST_VALUES

    def extract(self, document: ParsedDocument, tags: list[Tag]) -> tuple[Pairs, list[list[str]]]:
        """Return the described pairs, and the features of each of their mentions."""
        table = MentionTable(document, self.select(document), tags)
        candidates = self.candidates(table)
        anaphors = np.flatnonzero((candidates >= 0).any(axis=1))
        candidates = candidates[anaphors]
        rows, ranks = np.nonzero(candidates >= 0)
        values = np.empty((0, len(self.of_pairs)), np.int16)
        if len(rows):
            values = self._describe(PairTable(table, anaphors[rows], candidates[rows, ranks], ranks))
        parts = zip(*(describe(table) for describe in self.of_mentions), strict=True)
        return Pairs(table.mentions, anaphors, candidates, values), [[*chain(*lists)] for lists in parts]

    def _describe(self, p: PairTable) -> NDArray[np.int16]:
        family = p.t.family[p.a]
        is_gendered = (family == Family.SHE) | (family == Family.HE)
        offsets = first_of(is_gendered, family == Family.THEY, family == Family.IT).values * _MOST_VALUES
        values = np.empty((len(p.a), len(self.of_pairs)), np.int16)
        for number, feature in enumerate(self.of_pairs):
            fact = feature(p)
            if fact.size > _MOST_VALUES:
                raise ValueError(f"The feature {feature.__name__} has {fact.size} values, over {_MOST_VALUES}.")
            values[:, number] = fact.values
        values += offsets.astype(np.int16)[:, None]
        values += np.arange(0, self.n_values, _ANAPHOR_CLASSES * _MOST_VALUES, dtype=np.int16)
        return values


def feature_set(name: str) -> FeatureSet:
    """Return the set that is registered under a name."""
    if name not in registry.misc:
        raise PowerError(f"The resolver needs the features {name!r}, which are not registered. Upgrade spacy_power.")
    return registry.misc.get(name)()


@registry.misc("spacy_power.CorefFeatures.v1")
def features_v1() -> FeatureSet:
    """The features of every resolver of format 1."""
    return FeatureSet(
        select=mentions.plurals_and_possible_people,
        candidates=nearest_candidates,
        of_mentions=(mentions.wording, mentions.bearer, mentions.position),
        of_pairs=(
            pairs.rank,
            pairs.sentences_apart,
            pairs.words_apart,
            pairs.paragraphs_apart,
            pairs.roles_in_one_sentence,
            pairs.roles_in_next_sentence,
            pairs.agreement,
            pairs.speaker_or_hearer,
            pairs.own_subject,
            pairs.under_one_verb,
            pairs.nesting,
            pairs.binding,
            pairs.subjects_between,
            pairs.names_between,
            pairs.wording,
            pairs.owners,
            pairs.parallelism,
            pairs.prominence,
            pairs.animacy,
        ),
    )


@registry.misc("spacy_power.CorefFeatures.v2")
def features_v2() -> FeatureSet:
    """Adds what words mean, how two nouns relate, who is in the foreground, and candidates from further back."""
    first = features_v1()
    return FeatureSet(
        select=first.select,
        candidates=nearest_and_named_candidates,
        of_mentions=(*first.of_mentions, meaning.classes, meaning.expectations),
        of_pairs=(
            pairs.rank_with_bearers,
            *first.of_pairs[1:],
            meaning.noun_relation,
            meaning.modifier_overlap,
            meaning.introduction,
            meaning.repetition,
            discourse.main_subjects,
            discourse.pronouns_between,
            discourse.turns,
            discourse.same_voice,
            discourse.chief_bearer,
        ),
    )
