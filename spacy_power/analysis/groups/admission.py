"""Decide which matching mentions bring their entity into a group: the meaning of `match`."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from spacy_power.analysis.groups.wordings import Wordings
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.frames.words import PRONOUNS

# A noun "often" stands for an entity if it makes up this share of the mentions that say who the entity is.
OFTEN = 1 / 4
# An apposition introduces an entity if it is among this many of the entity's first names and nouns.
OPENING = 4
# Any other noun introduces it if it comes first. It is joined by a link, which may be wrong, so it needs this share.
FIRST_NOUN = 1 / 20

_SPEAKING = [form for form, family in PRONOUNS.items() if family in ("I", "you")]
_THIRD_PERSON = [form for form, family in PRONOUNS.items() if family in ("she", "he", "they", "it")]


class Admission:
    """A study's phrases, and how each is used.

    Attributes:
        phrases: Each mention, and after those the descriptors of names ("police officer" before "John Smith") and
            the names of the cast. Each has its `wording`, its `local_entity` and the `mention_id` that it stands at.
        wordings: Finds them.
    """

    def __init__(self, linked: LinkedStudy) -> None:
        self._entities, self._mentions = linked.local_entities, linked.mentions
        mentions = linked.mentions.reset_index(drop=True)
        is_person = self._entities["kind"].eq("person").to_numpy()[mentions["local_entity"]]
        mentions = mentions.assign(
            personal=is_person & mentions["form"].eq("NAME"), usage=mentions["usage"].fillna("reference")
        )
        self.phrases = pd.concat([mentions, _descriptors(mentions), self._cast_names(mentions)], ignore_index=True)
        has_full_name = self._entities["base_name"].str.contains(" ").to_numpy(bool)[self.phrases["local_entity"]]
        self.wordings = Wordings(
            self.phrases.assign(is_shortened=self.phrases["personal"] & has_full_name),
            nouns_match_names=linked.stored.first_format < 3,
        )

    def considered(self, match: str) -> np.ndarray:
        """Tell which phrases a rule looks at."""
        return (self.phrases.index < len(self._mentions)) | (match != "any")

    def admitting(self, matched: np.ndarray, match: str) -> pd.DataFrame:
        """Return those of the matched phrases that admit their entity, the best evidence first."""
        found = self.phrases[matched & self.considered(match)]
        if match == "any":
            return found
        found = found[found["usage"] != "nonfactual"]
        if match == "mentions":
            return found
        entity = found["local_entity"]
        is_predicate = found["usage"].eq("predicate")
        # A name joins a narrator only through a link, which may be wrong. Anyone else's names are joined by spelling.
        names = found["form"].eq("NAME") & (self._is_named[entity] | found["usage"].eq("cast"))
        order = self._order[found["mention_id"]]
        uses = found[~is_predicate].groupby("local_entity")["mention_id"].nunique()
        share = entity.map(uses / self._n_telling[uses.index].clip(min=1))
        comes_first = found["usage"].eq("reference") & (order == 0) & ~self._entities["narrator"].to_numpy()[entity]
        introduces = (found["usage"].eq("apposition") & (order < OPENING)) | (comes_first & (share >= FIRST_NOUN))
        often = ~is_predicate & (share >= OFTEN)
        identifying = names | introduces | often
        if match == "identified":
            return found[identifying]
        return pd.concat([found[identifying], found[~identifying & found["usage"].isin(["predicate", "apposition"])]])

    def with_pronouns(self, admitting: pd.DataFrame) -> np.ndarray:
        """Return the ids of some mentions, of what they are in apposition to, and of the pronouns that follow them."""
        mentions = self.phrases[: len(self._mentions)]
        place = ["local_entity", "sentence_id"]
        apposed = pd.MultiIndex.from_frame(admitting.loc[admitting["usage"] == "apposition", place])
        restated = pd.MultiIndex.from_frame(mentions[place]).isin(apposed) & mentions["form"].ne("PRONOUN")
        own = restated | mentions["mention_id"].isin(admitting["mention_id"])
        # No noun stands before "I", and a predicate only describes whoever was meant before it.
        antecedent = mentions["form"].ne("PRONOUN") & ~mentions["usage"].isin(["predicate", "nonfactual"])
        after_own = own.astype(float).where(antecedent).groupby(mentions["local_entity"]).ffill().eq(1)
        follows = after_own & mentions["form"].eq("PRONOUN") & ~mentions["wording"].str.lower().isin(_SPEAKING)
        return np.flatnonzero(own | follows)

    @cached_property
    def owners(self) -> np.ndarray:
        """The local entity that opens each phrase, as "my sister" opens "my sister's husband", or -1."""
        ordered = self._mentions.sort_values("end_char", kind="stable")
        shorter = ordered.groupby(["doc", "start_char"])["local_entity"].shift(fill_value=-1).sort_index()
        return shorter.to_numpy()[self.phrases["mention_id"]]

    @cached_property
    def _is_named(self) -> np.ndarray:
        return (self._entities["named_by"].eq("name") & ~self._entities["narrator"]).to_numpy()

    @cached_property
    def _order(self) -> np.ndarray:
        """For each mention, how many of its entity's telling mentions come before it."""
        return (self._telling.groupby(self._mentions["local_entity"]).cumsum() - self._telling).to_numpy()

    @cached_property
    def _n_telling(self) -> np.ndarray:
        return np.bincount(self._mentions["local_entity"], self._telling, len(self._entities))

    @cached_property
    def _telling(self) -> pd.Series:
        """Whether each mention itself says who is meant, as a name, a noun or "I" does and "she" does not."""
        mentions = self._mentions
        stands_in = mentions["form"].eq("PRONOUN") & mentions["wording"].str.lower().isin(_THIRD_PERSON)
        return (~stands_in & ~mentions["usage"].isin(["predicate", "nonfactual"])).astype(int)

    def _cast_names(self, mentions: pd.DataFrame) -> pd.DataFrame:
        """A member of the cast has its name even if the text never gives it."""
        first = mentions.drop_duplicates("local_entity")
        first = first[self._entities["in_cast"].to_numpy()[first["local_entity"]]]
        names = self._entities["base_name"].take(first["local_entity"]).set_axis(first.index)
        return first.assign(wording=names, head=_last_words(names), form="NAME", personal=True, usage="cast")


def _descriptors(mentions: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each noun before a name, of which "singer and actress" has two."""
    described = mentions[mentions["descriptor"].notna()]
    rows = described.assign(wording=described["descriptor"].astype(object).str.split(" and ")).explode("wording")
    return rows.assign(head=_last_words(rows["wording"]), personal=False)


def _last_words(texts: pd.Series) -> list[str]:
    return [text.rpartition(" ")[2] for text in texts]
