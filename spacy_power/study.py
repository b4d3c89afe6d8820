"""The Study: a researcher's one handle on an analysed corpus."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.columns import VOCABULARY, column_names
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups import GroupSource, read_groups
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.own import scores as own
from spacy_power.analysis.people.moving import moved
from spacy_power.analysis.people.rules import Rules, read_rules, resolve
from spacy_power.analysis.rescoring import Corrections, Location
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.settings import StudySettings
from spacy_power.analysis.stats import comparisons
from spacy_power.analysis.stats.adjustment import Adjustment, Controls
from spacy_power.analysis.stats.contrasts import contrasts, only_contrast
from spacy_power.analysis.stats.decomposition import decomposition_table
from spacy_power.analysis.stats.method import Average, Method, Options
from spacy_power.analysis.stats.sensitivity import sensitivity_table
from spacy_power.analysis.stats.trends import trend_table
from spacy_power.analysis.subjects import Of
from spacy_power.analysis.tables import arcs, entities, evidence, members, pairs, records, scores
from spacy_power.analysis.validation import planning
from spacy_power.analysis.validation.accuracy import accuracy_table
from spacy_power.analysis.validation.checked import Checked
from spacy_power.analysis.validation.finding import marked_rows
from spacy_power.analysis.validation.marks import Sheets, read_marks
from spacy_power.analysis.validation.sheets import to_label, write_sheet
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError, require
from spacy_power.output import methods
from spacy_power.output.export import export
from spacy_power.output.summary import summary_html
from spacy_power.phrasing import counted
from spacy_power.store.stored import StoredStudy

if TYPE_CHECKING:
    from spacy_power.analysis.own.teaching import Taught
    from spacy_power.output.plots.plots import Plots

_ASKED_ABOUT = 5


def load(path: str | Path) -> Study:
    """Open a stored study, with the groups, filters and rescoring that were saved with it."""
    return Study(StoredStudy.open(path))


class Study:
    """An analysed corpus. It never changes: `filter`, `reassign`, `with_scores` and the like return a new one.

    Its tables are copies, so an edit to one is never mistaken for a change to the study.

    These arguments mean the same in every method:

    - `of`: "entities", "groups", or names of either. The default is the groups, or the entities if there are none.
    - `by`: a column, a period such as "date:month", or a list of these. "doc_id" gives a row for each document.
    - `options`: `average` ("pooled" or "documents"), `unit` ("auto", "document" or "passage"), `samples`, `seed` and
      `min_mentions_per_document`.
    - `dimension`: the score, such as "agency_in_context" or "power". Tests also take "agent_share". The default is
      the study's own `dimension`.
    - `controls`: columns or periods to hold constant, such as "role", "date:decade" or a column of matched pairs.
    - `cluster`: the column that documents cluster by, such as their author.
    """

    def __init__(self, stored: StoredStudy, groups: GroupSource = None) -> None:
        settings = StudySettings.read(stored)
        self._stored = stored
        self._settings = settings if groups is None else replace(settings, groups=read_groups(groups))

    @cached_property
    def _filtered(self) -> FilteredStudy:
        return FilteredStudy(LinkedStudy(moved(self._stored, self._settings.moves)), self._settings)

    def _with(self, **changes: Any) -> Study:
        settings = replace(self._settings, **changes)
        if "moves" in changes:
            filtered = FilteredStudy(LinkedStudy(moved(self._stored, settings.moves)), settings)
        else:
            filtered = FilteredStudy(self._filtered.linked, settings, like=self._filtered)
        study = copy(self)
        study.__dict__ = {"_stored": self._stored, "_settings": filtered.settings, "_filtered": filtered}
        return study

    def _select(self, of: Of, by: By = None, options: Options | None = None) -> Selection:
        return Selection(self._filtered, of, by, Method.of(options or {}))

    def _score(self, dimension: str | None) -> str:
        return self.dimension if dimension is None else dimension

    def _table(self, build: Callable[..., pd.DataFrame], of: Selection, dimension: str | None) -> pd.DataFrame:
        return self._filtered.showing(name := self._score(dimension), of.spell_out(build(of, name)))

    def _main_entities(self, n: int) -> list[str]:
        table = self.scores("entities", samples=0)
        return table.sort_values("n_events", ascending=False, kind="stable")["entity"][:n].tolist()

    def __repr__(self) -> str:
        parts = [counted(int(self._filtered.kept.sum()), "document"), counted(len(self._filtered.events), "event")]
        parts += [f"groups={[group.name for group in self._settings.groups]}"] * bool(self._settings.groups)
        parts += [f"filters={list(self._settings.filters)}"] * bool(self._settings.filters)
        return f"Study({', '.join(parts)})"

    def _repr_html_(self) -> str:
        return summary_html(self._filtered, repr(self))

    @property
    def dimension(self) -> str:
        """The lead score: "power_in_context", or "power" if you chose the verbs' labels or there is no other."""
        return self._filtered.dimension()

    @property
    def manifest(self) -> Mapping[str, Any]:
        """Every setting and version, and the documents that were empty or failed."""
        return deepcopy({**self._stored.manifest, "view": self._settings.to_dict()})

    @property
    def documents(self) -> pd.DataFrame:
        """The documents, with their texts, their metadata and which one each is a `copy_of`."""
        return self._documents.copy()

    @property
    def mentions(self) -> pd.DataFrame:
        """Every mention in those documents, with its entity."""
        return self._mentions.copy()

    @property
    def events(self) -> pd.DataFrame:
        """Every entity's part in every event, with its scores, its sentence and its document's metadata."""
        return self._events.copy()

    @cached_property
    def _documents(self) -> pd.DataFrame:
        table, copy_of = self._stored.table("documents"), self._filtered.own_name("copy_of")
        table[copy_of] = self._filtered.linked.documents[copy_of]
        return table[self._filtered.kept].reset_index(drop=True)

    @cached_property
    def _mentions(self) -> pd.DataFrame:
        return pd.concat(records.mention_parts(self._filtered), ignore_index=True)

    @cached_property
    def _events(self) -> pd.DataFrame:
        return pd.concat(records.event_parts(self._filtered, self._filtered.events), ignore_index=True)

    def filter(self, condition: str) -> Study:
        """Keep the events that meet a condition, such as `"party == 'd' and not in_quote"`."""
        return self._with(filters=(*self._settings.filters, condition))

    def with_groups(self, groups: GroupSource) -> Study:
        """Replace the groups by those of a file or a mapping, by "pronouns" or "narrator", or by None."""
        return self._with(groups=read_groups(groups))

    def rescore(
        self,
        lexicon: Location | list[Location] | None = None,
        *,
        corrections: Corrections | None = None,
        predict: bool = True,
        targets: bool = False,
    ) -> Study:
        """Score the same events in another way.

        Args:
            lexicon: "sap", "rashkin", a file or a list of these. Its entries win, and its dimensions are added.
            corrections: Your own labels, which win over all others: a lexicon file, or a mapping such as
                `{"face": "theme", "say": {"agency": 0}, "get": None}`.
            predict: False leaves the verbs that `lexicon` lacks unscored.
            targets: Whether to score targets ("fired at them") as themes.
        """
        if not (lexicon or (predict and (corrections or targets))):
            raise PowerError("Give a lexicon, corrections or targets=True. predict=False needs a lexicon.")
        rescoring, linked = self._settings.rescoring, self._filtered.linked
        if lexicon:
            rescoring = rescoring.with_lexicon(linked, lexicon, predict)
        if corrections:
            rescoring = rescoring.with_corrections(linked, corrections)
        for name in set(rescoring.dimensions).intersection(each.name for each in self._settings.own):
            raise PowerError(f"The lexicon's dimension {name!r} is also a score of your own. Rename it.")
        return self._with(rescoring=rescoring.with_targets(linked) if targets else rescoring)

    def doubts(self) -> pd.DataFrame:
        """Return what a reader should check about who is who, the most events first. Fill in `to` for `reassign`."""
        return self._filtered.doubts.drop(columns="entity_id")

    def reassign(self, rules: Rules) -> Study:
        """Give mentions, and the pronouns that stand for them, to someone else. Nothing is parsed again.

        Args:
            rules: Mappings, or the table of `doubts` as a DataFrame or a file. Each has `to`, and any of `entity`,
                `wording` and `where`. They add to earlier ones, but replace those from a file of the same name.
                An empty list takes all back.
        """
        given, file = read_rules(rules)
        earlier = tuple(move for move in self._settings.moves if not file or move.file != file)
        if not given and isinstance(rules, list | tuple):
            return self._with(moves=())
        if not given and earlier == self._settings.moves:
            raise PowerError("No row has anything under `to`. Write who it really is there, or 'no person'.")
        linked = self._filtered.linked if earlier == self._settings.moves else LinkedStudy(moved(self._stored, earlier))
        used = [*self._stored.across("entities")["entity_id"].to_pylist(), *(move.to or 0 for move in earlier)]
        return self._with(moves=(*earlier, *resolve(linked, given, file, max(used, default=0) + 1)))

    def to_label(self, n: int | None = None, *, of: Of = "entities", seed: int = 0) -> pd.DataFrame:
        """Return `n` random events, or all, to label: `event_id`, the text `before`, and the marked `sentence`."""
        return to_label(self._select(of, None, {"seed": seed}), n)

    def with_scores(self, name: str, scores: own.Scores) -> Study:
        """Add a dimension of your own, from -1 to 1. An event that has no score stays without one.

        Args:
            name: What to call it.
            scores: A DataFrame or a file with `event_id` and a column `name`, or a function from `events` to a score
                for each row. Several scores for one event are averaged.
        """
        self._require_free(name)
        events = self._filtered.linked.identified.drop_duplicates("event_id")[["doc_id", "event_id"]]
        if callable(scores):
            found = own.from_function(name, scores, self.events, self._filtered.own_name("event_id"))
            source = f"the function {getattr(scores, '__name__', type(scores).__name__)}"
        else:
            found, source = own.read_scores(name, scores, events["event_id"])
        table = events.assign(score=events["event_id"].map(found)).dropna()
        return self._with(own=(*self._settings.own, own.OwnScore(name, source, table)))

    def teach(
        self,
        name: str,
        marks: own.Table,
        *,
        save: str | Path | None = None,
        blind: bool = True,
        progress: Callable[[int, int], None] | None = None,
    ) -> Study:
        """Learn a score from marked events, and give it to every event.

        Args:
            name: What to call it.
            marks: A DataFrame or a file with `event_id` and a column `name`, or a marked blind sheet.
            save: A folder in which to keep the model, for `analyze(scores=[...])`.
            blind: False lets the model see who people are, and so learn your labeller's view of them.
            progress: Called with the events scored so far and their total.
        """
        from spacy_power.analysis.own import teaching  # It needs spaCy.

        self._require_free(name)
        if save is not None:
            teaching.require_room(save := Path(save).expanduser())
        taught, held_out = teaching.teach(self._filtered, name, marks, blind=blind)
        if save is not None:
            taught.save(save)
        return self._with_taught(taught, progress, held_out)

    def taught(self, name: str) -> pd.DataFrame:
        """Return how well a taught model agrees with the marks of held-out documents, beside role alone."""
        accuracies = {each.name: each.accuracy for each in self._settings.own if each.accuracy}
        return self._filtered.showing(name, pd.DataFrame(accuracies[require(name, accuracies, "taught score")]))

    def _with_taught(self, taught: Taught, progress: Any = None, held_out: pd.Series | None = None) -> Study:
        self._require_free(taught.model.description["name"])
        score = taught.score(self._filtered, progress, held_out)
        if score.caveat:
            warnings.warn(score.caveat, stacklevel=3)
        return self._with(own=(*self._settings.own, score))

    def _require_free(self, name: str) -> None:
        filtered = self._filtered
        own.require_free(
            name, [*column_names(self._stored.metadata, filtered.dimensions), *filtered.events, *IN_CONTEXT]
        )

    def scores(
        self,
        of: Of = None,
        by: By = None,
        *,
        dimension: str | None = None,
        min_events: int = 0,
        min_mentions: int = 0,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Return scores on every dimension, with intervals, counts and rates. `dimension` leads, and gives the rank."""
        selection = self._select(of, by, options)
        table = scores.score_table(selection, dimension, min_events=min_events, min_mentions=min_mentions)
        return selection.spell_out(table)

    def summary(self, n: int = 10, *, dimension: str | None = None) -> pd.DataFrame:
        """Return the main columns for the groups or, without groups, for the `n` entities with the most events."""
        table = self.scores(None if self._settings.groups else self._main_entities(n) or None, dimension=dimension)
        main = dict.fromkeys([*table.loc[:, :"n_documents"].drop(columns="kind"), "power_low", "power_high", "note"])
        return table[list(main)][: None if self._settings.groups else n]

    def members(self, group: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Return each entity and document of a group, or of all: what admitted it, and its share of the events."""
        return members.member_table(self._filtered, [group] if isinstance(group, str) else list(group or ()))

    def entity_table(self, of: Of = None) -> pd.DataFrame:
        """Return a row for each entity and document, with its pronouns, counts, scores and the document's metadata."""
        return entities.entity_table(self._select(of))

    def pairs(self, of: Of = None, by: By = None, *, dimension: str | None = None) -> pd.DataFrame:
        """Return who has power over whom: each one's mean score in its events with each `other`."""
        return self._table(pairs.named_pairs, self._select(of, by), dimension)

    def arcs(
        self, of: Of = None, *, segments: int | str = 10, dimension: str | None = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """Return scores from the start of each document to its end: in a number of equal segments, or in "sections"."""
        return arcs.arc_table(self._filtered, of, segments, Method.of(options), dimension)

    def verbs(
        self,
        of: Of = None,
        by: By = None,
        *,
        dimension: str | None = None,
        average: Average = "pooled",
        min_mentions_per_document: int = 0,
    ) -> pd.DataFrame:
        """Return the verbs behind scores, commonest first. Their `contribution`s add up to the score."""
        selection = self._select(of, by, {"average": average, "min_mentions_per_document": min_mentions_per_document})
        return self._table(evidence.verb_table, selection, dimension)

    def sentences(self, of: Of = None, *, predicate: str | None = None, role: str | None = None) -> pd.DataFrame:
        """Return the rows of `events` that count for an entity or group, or those of one verb or role."""
        events = self._select(of).events.drop_duplicates(["row", "local_entity"])
        if predicate is not None:
            events = events[
                events["predicate"]
                == require(predicate, self._filtered.unfiltered["predicate"].unique().tolist(), "verb")
            ]
        if role is not None:
            events = events[events["role"] == require(role, VOCABULARY["role"], "role")]
        return pd.concat(records.event_parts(self._filtered, events), ignore_index=True)

    def wordings(self, of: Of = None) -> pd.DataFrame:
        """Return the wordings that each group caught, or that each entity goes by, and how often."""
        selection = self._select(of)
        return selection.subjects.name(evidence.wording_table(selection)).reset_index(drop=True)

    def coverage(self, of: Of = None, by: By = None, *, dimension: str | None = None) -> pd.DataFrame:
        """Return how many events are scored, by the source of their scores."""
        return self._table(evidence.coverage_table, self._select(of, by), dimension)

    def unscored(self, of: Of = None, by: By = None, *, dimension: str | None = None) -> pd.DataFrame:
        """Return the verbs and roles that have no score, commonest first, with the reason."""
        return self._table(evidence.unscored_table, self._select(of, by), dimension)

    def compare(
        self,
        *names: str,
        by: By = None,
        dimension: str | None = None,
        paired: bool = False,
        controls: Controls = None,
        cluster: str | None = None,
        checked: Sheets | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Test differences, giving each its interval, effect size, p and Holm-corrected p.

        Args:
            names: Two or more are compared with each other, within each value of `by`. Given one, the values of `by`
                are compared. Given none, the groups are.
            by: A column or a period.
            dimension: The score to compare; by default the one that `checked` rates, or else the study's.
            paired: Compare within each document where both sides have a score, and average the differences.
            controls: What to hold constant.
            cluster: What documents cluster by.
            checked: One or more marked blind sheets, which correct the estimate for our errors.
            options: As for `scores`.
        """
        selection = self._select(_sides(names), by, options)
        adjustment = Adjustment(self._filtered, controls, cluster)
        marks = None if checked is None else Checked(selection, checked, dimension)
        dimension = marks.dimension if marks else self._score(dimension)
        return comparisons.comparison_table(selection, dimension, contrasts(selection), paired, adjustment, marks)

    def trend(
        self,
        name: str | Sequence[str],
        over: str,
        *,
        by: By = None,
        dimension: str | None = None,
        controls: Controls = None,
        cluster: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Return the slope of a score `over` a number or a date: per year, or per a period such as "date:decade"."""
        return trend_table(
            self._select(name, by, options), over, self._score(dimension), Adjustment(self._filtered, controls, cluster)
        )

    def decompose(
        self,
        a: str,
        b: str | None = None,
        *,
        by: By = None,
        values: Sequence[Any] | None = None,
        dimension: str | None = None,
        cluster: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Split a gap into the part that is due to grammatical roles and the part within roles. See `sensitivity`."""
        selection = self._select(_sides([a, b]), by, options)
        adjustment = Adjustment(self._filtered, cluster=cluster)
        return decomposition_table(selection, only_contrast(selection, values), self._score(dimension), adjustment)

    def z_tests(
        self, *names: str, by: By = None, dimension: str | None = None, min_mentions_per_document: int = 0
    ) -> pd.DataFrame:
        """Run the probing paper's z-test on the pairs that `compare` takes. It ignores clustering: prefer `compare`."""
        selection = self._select(_sides(names), by, {"min_mentions_per_document": min_mentions_per_document})
        return comparisons.z_table(selection, self._score(dimension), contrasts(selection))

    def sensitivity(
        self,
        a: str,
        b: str | None = None,
        *,
        by: By = None,
        values: Sequence[Any] | None = None,
        dimension: str | None = None,
        lexicon: Location | None = None,
        controls: Controls = None,
        cluster: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Show whether a comparison survives other reasonable settings.

        Args:
            a: An entity or group.
            b: Another; or leave it out, and compare `a` across two values of `by`.
            by: A column or a period.
            values: Which two values, if there are more.
            dimension: The score to compare.
            lexicon: The lexicon for the row "lexicon alone", if not the study's own.
            controls: What to hold constant in every row.
            cluster: What documents cluster by.
            options: As for `scores`.
        """
        selection, adjustment = self._select(_sides([a, b]), by, options), Adjustment(self._filtered, controls, cluster)
        return sensitivity_table(selection, by, values, self._score(dimension), lexicon, adjustment)

    def validation_sheet(
        self,
        path: str | Path,
        n: int = 100,
        *,
        of: Of = None,
        dimension: str | None = None,
        seed: int = 0,
        blind: bool = False,
    ) -> pd.DataFrame:
        """Write a stratified sample of scored events to an .xlsx or .csv file, for a person to mark.

        A `blind` sheet hides our answers, asks for the person's own and samples outside the groups too, so that
        `compare(checked=...)` can use it. Without groups it asks about the five entities with the most events.
        """
        selection = self._select(of, None, {"seed": seed})
        if blind and not selection.subjects.chosen:
            selection = self._select(self._main_entities(_ASKED_ABOUT) or of, None, {"seed": seed})
        return write_sheet(selection, Path(path).expanduser(), n, self._score(dimension), blind=blind)

    def rows_to_mark(
        self, width: float, *, of: Of = None, dimension: str | None = None, checked: Sheets | None = None
    ) -> int:
        """Estimate how many rows of a blind sheet give corrected intervals of a `width`, best from a first sheet."""
        selection = self._select(of)
        if not selection.subjects.chosen:
            selection = self._select(self._main_entities(_ASKED_ABOUT))
        pilot = None if checked is None else Checked(selection, checked, dimension)
        return planning.rows_to_mark(selection, width, pilot.dimension if pilot else self._score(dimension), pilot)

    @staticmethod
    def validate(path: Sheets, *others: str | Path) -> pd.DataFrame:
        """Read marked sheets, and return our accuracy for each group with intervals, and how well the markers agree."""
        return accuracy_table(read_marks([path, *others] if isinstance(path, str | PathLike) else [*path, *others]))

    def methods(
        self,
        *,
        controls: Controls = None,
        cluster: str | None = None,
        checked: Sheets | None = None,
        **options: Unpack[Options],
    ) -> str:
        """Write a paragraph for a methods section. Give the options that your tables and tests used."""
        marks = None if checked is None else marked_rows(self._filtered, checked)
        return methods.paragraph(
            self._filtered, Method.of(options), Adjustment(self._filtered, controls, cluster), marks
        )

    def bibtex(self, *, controls: Controls = None, cluster: str | None = None, checked: Sheets | None = None) -> str:
        """Write BibTeX for this package and for the works that `methods` cites with the same arguments."""
        marks = None if checked is None else marked_rows(self._filtered, checked)
        cited = methods.references(self._filtered, Adjustment(self._filtered, controls, cluster), marks)
        return "\n".join(reference.bibtex() for reference in cited)

    @property
    def plot(self) -> Plots:
        """Figures: `plot.scores()`, `plot.verbs(name)`, `plot.pairs()`, `plot.arcs()` and `plot.timeline(by)`."""
        from spacy_power.output.plots.plots import Plots  # matplotlib is slow to import.

        return Plots(self._filtered)

    def save(self, folder: str | Path) -> None:
        """Store the study with its groups, filters, rules and scores.

        A new folder gets only the documents that pass the filters, with the same entities. The study's own folder
        never loses a document.
        """
        settings, doc_ids, details = self._settings, None, {}
        is_own = Path(folder).expanduser().resolve() == self._stored.folder
        is_narrowed = bool(settings.filters) and not self._filtered.kept.all()
        if is_narrowed and not is_own:
            doc_ids = self._filtered.linked.documents["doc_id"][self._filtered.kept].tolist()
            settings, details = settings.within(set(doc_ids)), dict(self._filtered.manifest)
        if doc_ids == []:
            raise PowerError("No document passes the filters, so there is nothing to save. Loosen them.")
        tables = {each.file: each.to_arrow() for each in settings.own}
        self._stored.save(folder, doc_ids, tables, **details | {"view": settings.to_dict()})
        if is_narrowed and is_own:
            warnings.warn(
                f"{folder} is the study's own folder, so it still holds the documents that the filter leaves out. "
                "To share it without them, save the filtered study to a new folder.",
                stacklevel=2,
            )

    def export(self, folder: str | Path, by: By = None) -> list[Path]:
        """Write the CSV tables, report.html, the methods paragraph and its BibTeX, and return their paths."""
        return export(self._filtered, Path(folder).expanduser(), by)


def _sides(names: Sequence[str | None]) -> Of:
    given = [name for name in names if name is not None]
    if not all(isinstance(name, str) for name in given):
        raise PowerError(f"Give each name as an argument of its own, as in compare('a', 'b'), not {given!r}.")
    if twice := [name for name in given if given.count(name) > 1]:
        raise PowerError(
            f"Cannot compare {twice[0]!r} with itself. To compare across a column, name it once with `by`."
        )
    return given or "groups"
