"""For each test, a table of what readers said of its items and what a pipeline makes of them.

A table has `gold`, `baseline`, a `weight`, the `cluster` that an item is resampled with, and a column for each score.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from spacy.language import Language

from spacy_power.api import analyze
from spacy_power.assets import fetch
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.training.context.labels import read_labels, read_source

Row = dict[str, Any]

SCORES = ("power", "agency", *IN_CONTEXT)
_NEGATION = re.compile(r"\b(?:not|never|no)\b|n['’]t", re.IGNORECASE)
_NOT_PEOPLE = "ANIMALS|CLIMATE|GREEN|LEGISLATION"
# A text is read this many characters past its last labelled verb.
_MARGIN = 400
# A character's weight grows with how often the text names them, up to this.
_MOST_NAMINGS = 400
_STANDING_CORPORA = ("wikinews_2019.csv", "narratives", "obituaries", "plots")
_LEAST_EVENTS = 20


def labelled_events(nlp: Language, data: str, labels: Path) -> dict[str, pd.DataFrame]:
    """One participant in one event, labelled for "power" and for "agency". The baseline is being the agent."""
    keys = ["source", "verb_start", "start", "end", "role"]
    items = read_labels(labels).groupby(keys, as_index=False)[["power", "agency"]].mean()
    ends = items.groupby("source")["verb_start"].max() + _MARGIN
    events = analyze({source: read_source(source, data)[:end] for source, end in ends.items()}, nlp=nlp).events
    at_verb = dict(list(events.groupby(["doc_id", "verb_start"])))
    rows = []
    for item in items.itertuples():
        found = at_verb.get((item.source, item.verb_start), events[:0])
        own = found[(found["start_char"] < item.end) & (found["end_char"] > item.start)]
        rows.append({**_means(own), "baseline": item.role == "agent"})
    return {name: _table(rows).assign(gold=items[name]) for name in ("power", "agency")}


def rated_sentences(nlp: Language, data: str) -> pd.DataFrame:
    """People's ratings of a sentence's agency (Nikadon et al. 2023). The baseline counts negations."""
    sentences = pd.read_csv(fetch("bertagent/sentences.csv", data))
    events = analyze(list(sentences["text"]), nlp=nlp).events
    return _table(
        [
            {**_means(events[events["doc_id"] == str(number)]), "gold": gold, "baseline": -len(_NEGATION.findall(text))}
            for number, (text, gold) in enumerate(zip(sentences["text"], sentences["HumEval"], strict=True))
        ]
    )


def victims(nlp: Language, data: str) -> pd.DataFrame:
    """Whether readers called a news entity a hero or a villain, and not a victim (Frermann et al. 2023)."""
    articles, roles = (
        pd.read_csv(fetch(f"narrative_roles/{name}.tsv", data), sep="\t", dtype={"ID": str})
        for name in ("articles", "roles")
    )
    roles = roles[roles["entity"].notna() & ~roles["group"].str.match(_NOT_PEOPLE, na=False)]
    texts = articles.set_index("ID")["text"]
    study = analyze(texts.to_dict(), nlp=nlp)
    mentions, events, rows = study.mentions, study.events, []
    for (article, wording), marks in roles.groupby(["ID", roles["entity"].str.lower().str.removeprefix("the ")]):
        is_victim = marks["role"].eq("victim")
        if is_victim.nunique() == 1 and wording in texts[article].lower():
            meant = set(_entities_at(mentions[mentions["doc_id"] == article], wording, texts[article].lower()))
            own = events[(events["doc_id"] == article) & events["entity_id"].isin(meant)]
            rows.append({**_means(own), "gold": not is_victim.any(), "cluster": article})
    return _table(rows)


def characters(nlp: Language, data: str) -> pd.DataFrame:
    """Readers' ratings of fictional characters as dominant, each against the others of their work."""
    folder = fetch("characters", data)
    texts = {path.stem: path.read_text(encoding="utf-8-sig") for path in sorted((folder / "texts").iterdir())}
    events = analyze(texts, nlp=nlp).events
    names = events["entity"].str.replace(r" \[.*\]$", "", regex=True)
    rows = []
    for rated in pd.read_csv(folder / "ratings.csv").itertuples():
        works = rated.texts.split(";")
        own = events[events["doc_id"].isin(works) & names.map(re.compile(rated.pattern).search).notna()]
        # The weight comes from the text, so that no pipeline can choose it.
        if n_named := len(re.findall(re.sub(r"[$^]", r"\\b", rated.pattern), " ".join(texts[w] for w in works))):
            weight = min(n_named, _MOST_NAMINGS) ** 0.5
            rows.append({**_means(own), "gold": rated.dominance, "weight": weight, "work": rated.work})
    table = _table(rows)
    for column in table.columns.intersection(["gold", "baseline", *SCORES]):
        table[column] -= table.groupby("work")[column].transform(_weighted_mean(table["weight"]))
    return table


def standing(nlp: Language, data: str) -> pd.DataFrame:
    """People's ratings of how powerful a judge or a servant is, beside the mean score of that noun's events."""
    ratings = pd.read_csv(fetch("act/identities.csv", data))
    potency = ratings.groupby(ratings["term"].str.lower())["P"].mean()
    place, found = ["doc_id", "start_char", "end_char"], []
    for corpus in _STANDING_CORPORA:
        study = analyze(fetch(f"corpora/{corpus}", data), nlp=nlp)
        found.append(study.events.merge(study.mentions[[*place, "head_lemma"]].drop_duplicates(place), on=place))
    events = pd.concat(found).query("form == 'NOUN'")
    nouns = events.groupby(events["head_lemma"].str.lower())
    return _table(
        [{**_means(own), "gold": potency[noun]} for noun, own in nouns if noun in potency and len(own) >= _LEAST_EVENTS]
    )


def _entities_at(mentions: pd.DataFrame, wording: str, text: str) -> Iterator[int]:
    """Yield the entities whose mentions cover at least half of a use of the wording."""
    for place in re.finditer(rf"(?<!\w){re.escape(wording)}(?!\w)", text):
        overlap = mentions["end_char"].clip(upper=place.end()) - mentions["start_char"].clip(lower=place.start())
        yield from mentions.loc[2 * overlap >= len(wording), "entity_id"]


def _means(events: pd.DataFrame) -> Row:
    """Return the mean of each score, and as the baseline the share of agent roles among the events of verbs."""
    scores = events[events.columns.intersection(SCORES)].astype(float)
    return {**scores.mean(), "baseline": events["role"][events["trigger"] == "verb"].eq("agent").astype(float).mean()}


def _table(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame([{"weight": 1.0, "cluster": number, **row} for number, row in enumerate(rows)])


def _weighted_mean(weights: pd.Series) -> Callable[[pd.Series], float]:
    def mean(values: pd.Series) -> float:
        known = values.dropna()
        return float(np.average(known, weights=weights[known.index])) if len(known) else np.nan

    return mean
