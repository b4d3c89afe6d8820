"""Choose the lines of the report's tables, and say what does not fit."""

from __future__ import annotations

import json
from typing import Any

import pandas as pd

from spacy_power.analysis.breakdown import By, label, split
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.tables import evidence, pairs
from spacy_power.analysis.tables.scores import FEW_DOCUMENTS, baselines
from spacy_power.output import methods
from spacy_power.output.report.evidence import BETWEEN_PEOPLE, Evidence
from spacy_power.output.result_tables import ResultTables, ScoredSelection
from spacy_power.phrasing import clip, short

MAX_ENTITIES = 2000
MAX_GROUPS = 200
MAX_BROKEN_DOWN = 12
MAX_CELLS = 100
MAX_PAIRS = 100
MAX_COMPARISONS = 60
_MAX_PERIODS = 12


class Content:
    """Everything that the page's script draws.

    Attributes:
        lines: The rows of all tables. Each has a `section`, and its position is its number in the evidence.
        left_out: Sentences that say what the report omits.
    """

    def __init__(self, results: ResultTables, share: float) -> None:
        self.filtered = results.filtered
        self.lines: list[dict[str, Any]] = []
        self.left_out: list[str] = []
        self._events: list[pd.DataFrame] = []
        self._share = share
        entities, groups = results.entities, results.groups

        listed = self._most(entities.scores, MAX_ENTITIES, "entities", "entities.csv")
        self._add("entities", entities, listed)
        if groups:
            self._add("groups", groups, self._most(groups.scores, MAX_GROUPS, "groups", "group_scores.csv"))
        broken_down = self._break_down(results, listed) if results.by else None
        if groups:
            self._add_pairs("groupPairs", groups, "pairs of groups", "study.pairs()")
        self._add_pairs("pairs", entities, "pairs", "pairs.csv")

        drawn = Evidence(self.filtered, pd.concat(self._events, ignore_index=True))
        chosen = drawn.choose(share)
        if len(chosen["sentences"]) < drawn.n_events:
            self._say(
                f"This page quotes {len(chosen['sentences']):,} of the {drawn.n_events:,} scored events "
                "behind its tables, most of them for the commonest verbs. events.csv has them all."
            )
        if groups and (groups.scores["note"] == FEW_DOCUMENTS).any():
            self._say(
                "Some groups have many events but too few documents for a test. For a claim about these texts alone, "
                "use “spacy-power compare” with “--unit passage”."
            )
        if missing := chosen.pop("verbsLeftOut"):
            self._say(f"The lists of verbs omit their {missing:,} rarest entries, which the scores count.")
        self.data = {
            "dimensions": self.filtered.dimensions,
            "baselines": {name: _plain(baselines(entities, name).get(0)) for name in self.filtered.dimensions},
            "by": broken_down and ", ".join(broken_down.breakdown.levels),
            "lines": self.lines,
            "comparisons": groups and self._comparisons(groups.between_subjects),
            "comparisonsBy": broken_down and self._comparisons(broken_down.between_cells),
            "comparisonsWithin": groups and broken_down and self._within(broken_down),
            **chosen,
        }

    def _most(self, table: pd.DataFrame, limit: int, what: str, file: str, by: str = "n_events") -> pd.DataFrame:
        """Keep the rows with the most events, in their order."""
        limit = max(int(limit * self._share), 1)
        if len(table) > limit:
            self._say(f"This page lists the {limit:,} {what} with the most events, of {len(table):,}. See {file}.")
        return table[table.index.isin(table.nlargest(limit, by).index)] if len(table) > limit else table

    def _add(self, section: str, selection: Selection, table: pd.DataFrame) -> None:
        names, labels = selection.subjects.names["entity"].tolist(), selection.breakdown.labels
        shown = ["kind", "rank", "agent_share", "n_events", BETWEEN_PEOPLE, f"n_{BETWEEN_PEOPLE}"]
        for name in self.filtered.dimensions:
            shown += [name, f"n_{name}", f"n_{name}_documents", f"{name}_low", f"{name}_high", f"{name}_unit"]
        start = len(self.lines)
        extras = self._extras(section, selection, table)
        for row, subject, cell in zip(_records(table[shown]), table["subject"], table["cell"], strict=True):
            named = {"section": section, "name": _name(names[subject]), "subject": subject, "cell": _name(labels[cell])}
            self.lines.append({**named, **row, **{key: found.get(subject, []) for key, found in extras.items()}})
        weight = table["rank"].notna() * 3 + {"groups": 20, "by": 2, "entities": 1}[section]
        self._credit(selection.events, table[KEYS].assign(line=range(start, len(self.lines)), weight=weight))

    def _extras(self, section: str, selection: Selection, table: pd.DataFrame) -> dict[str, dict[int, Any]]:
        def lists(rows: pd.DataFrame, limit: int) -> dict[int, Any]:
            found: dict[int, list] = {}
            rows = rows[rows["subject"].isin(table["subject"])].groupby("subject").head(limit)
            for subject, *values, n in rows.itertuples(index=False):
                found.setdefault(subject, []).append([*(clip(value, 60) for value in values), n])
            return found

        if section == "by":
            return {}
        wordings = evidence.wording_table(selection)[["subject", "wording", "n"]]
        if section == "entities":
            return {"wordings": lists(wordings, 8)}
        unscored = evidence.unscored_table(selection, "power")[["subject", "predicate", "role", "reason", "n"]]
        definitions = {at: clip(methods.describe(group), 600) for at, group in enumerate(self.filtered.settings.groups)}
        return {"wordings": lists(wordings, 60), "unscored": lists(unscored, 12), "definition": definitions}

    def _credit(self, events: pd.DataFrame, lines: pd.DataFrame) -> None:
        keys = [name for name in lines if name not in ("line", "weight")]
        columns = [*keys, "row", "predicate", "role", "counterpart_kind", *self.filtered.dimensions]
        self._events.append(events[columns].merge(lines, on=keys))

    def _break_down(self, results: ResultTables, entities: pd.DataFrame) -> ScoredSelection | None:
        by = self._coarser(results.by)
        selection = results.broken_down if results.groups and by == results.by else None
        if selection is None:
            table = results.groups.scores if results.groups else entities
            widest = table.sort_values(["n_documents", "n_events"], ascending=False, kind="stable")
            names = (results.groups or results.entities).subjects.name(widest)["entity"].tolist()
            if not names:
                return None
            if not results.groups and len(names) > MAX_BROKEN_DOWN:
                self._say(f"This page breaks down the {MAX_BROKEN_DOWN} most widespread entities. See scores_by.csv.")
            selection = ScoredSelection(self.filtered, "groups" if results.groups else names[:MAX_BROKEN_DOWN], by)
        table = selection.scores[selection.scores["n_events"] > 0]
        cells = table.groupby("cell", as_index=False)["n_events"].sum()
        cells = self._most(cells, MAX_CELLS, "values of the breakdown", "scores_by.csv")
        table = self._most(
            table[table["cell"].isin(cells["cell"])], MAX_ENTITIES, "rows of the breakdown", "scores_by.csv"
        )
        self._add("by", selection, table)
        return selection

    def _coarser(self, by: By) -> By:
        """Turn a column of many dates into periods that hold enough events to read."""
        column = by if isinstance(by, str) else by[0] if by and len(by) == 1 else ""
        if self.filtered.linked.stored.metadata.get(column) != "date":
            return by
        for period in ("", "day", "week", "month", "quarter", "year", "decade"):
            coarser = f"{column}:{period}" if period else by
            if len(split(self.filtered, coarser).levels) <= _MAX_PERIODS:
                break
        if period:
            self._say(f"This page groups {column} by {period}. scores_by.csv has each date.")
        return coarser

    def _add_pairs(self, section: str, selection: Selection, what: str, file: str) -> None:
        table = pairs.pair_table(selection, "power")
        # Each pair has two rows, one the mirror of the other. The reader gets the one of the stronger side.
        stronger = (table["power"] > 0) | ((table["power"] == 0) & (table["subject"] < table["other"]))
        table = self._most(table[stronger & (table["subject"] != table["other"])], MAX_PAIRS, what, file, "n")
        names, start = selection.subjects.names["entity"], len(self.lines)
        for row in _records(table):
            named = {"section": section, "name": _name(names[row["subject"]]), "other": _name(names[row["other"]])}
            self.lines.append({**row, **named, "n_power": row["n"]})
        lines = table[["subject", "other"]].assign(line=range(start, len(self.lines)), weight=2)
        self._credit(pairs.encounters(selection, "power"), lines)

    def _within(self, selection: ScoredSelection) -> dict[str, Any] | None:
        if (table := selection.between_subjects) is not None:
            values = table.loc[:, "b":"score_a"].iloc[:, 1:-1]
            cells = [", ".join(map(label, row)) for row in values.itertuples(index=False)]
            table = table.drop(columns=list(values)).assign(cell=cells)
        return self._comparisons(table)

    def _comparisons(self, table: pd.DataFrame | None) -> dict[str, Any] | None:
        if table is None:
            self._say("Some comparisons were too many to test. Use “spacy-power compare” on fewer.")
            return None
        counts = table.groupby("dimension")["p"].agg(["size", "count"])
        if (counts["count"] > MAX_COMPARISONS).any():
            self._say(f"Long lists of tests stop at the {MAX_COMPARISONS} clearest. “spacy-power compare” gives all.")
        table = table.dropna(subset="p").sort_values("p", kind="stable").groupby("dimension").head(MAX_COMPARISONS)
        texts = {name: table[name].map(_name) for name in ("entity", "a", "b", "cell") if name in table}
        return {"rows": _records(table.assign(**texts).drop(columns="note")), "counts": counts.to_dict("index")}

    def _say(self, sentence: str) -> None:
        if sentence not in self.left_out:
            self.left_out.append(sentence)


def _name(name: str) -> str:
    # "I [https://…]" is a document's own entity, and the end of the id tells which document's.
    return short(name, 48 if name.endswith("]") else 120)


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return JSON-ready rows without their missing values."""
    rows = json.loads(table.to_json(orient="records", double_precision=5))
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def _plain(number: float | None) -> float | None:
    return None if number is None else round(float(number), 5)
