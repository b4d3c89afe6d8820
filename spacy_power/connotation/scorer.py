"""Score predicates from lexica, the head's table and, if asked, the head itself."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import srsly

from spacy_power.connotation.head import BUNDLED, Head
from spacy_power.connotation.lexica import Lexicon, load_lexicon
from spacy_power.connotation.scores import PredicateScore, RoleScores, Use
from spacy_power.connotation.spelling import Spellings, tidy
from spacy_power.errors import PowerError

if TYPE_CHECKING:
    from spacy_power.connotation.live import LiveHead

FORMAT = 1
MODES = ("table", "live", "context")

Location = str | PathLike[str]


class _Sources(NamedTuple):
    head: Head | None
    lexica: tuple[Lexicon, ...]


class Scorer:
    """Gives predicates their scores. Nothing is read before the first use.

    Args:
        head: A folder written by `spacy project run train`; None is the bundled head.
        mode: "table" looks predicates up, "live" also runs the head on those that the table lacks, and
            "context" runs it on each use, with its sentence and arguments.
        lexicon: "sap", "rashkin", a path, a Lexicon, or a list of these. Entries win over the head, and a later
            lexicon wins over an earlier one, dimension by dimension.
        predict: False scores lexicon entries alone.
        encoder: A local folder to read the head's encoders from, instead of the hub.
    """

    def __init__(
        self,
        *,
        head: Location | None = None,
        mode: str = "table",
        lexicon: Location | Lexicon | Sequence[Location | Lexicon] | None = None,
        predict: bool = True,
        encoder: Location | None = None,
    ) -> None:
        if mode not in MODES:
            raise PowerError(f"There is no mode {mode!r}. Choose one of {', '.join(MODES)}.")
        if not predict and not lexicon:
            raise PowerError("With predict=False and no lexicon nothing can be scored. Add one: lexicon='sap'.")
        self.head = None if head is None else fspath(head)
        self.mode = mode
        self.lexicon = (lexicon,) if isinstance(lexicon, str | PathLike | Lexicon) else tuple(lexicon or ())
        self.predict = predict
        self.encoder = None if encoder is None else fspath(encoder)
        self._known: dict[str, PredicateScore] = {}

    @cached_property
    def _sources(self) -> _Sources:
        folder = BUNDLED if self.head is None else Path(self.head).expanduser()
        lexica = tuple(each if isinstance(each, Lexicon) else load_lexicon(each) for each in self.lexicon)
        return _Sources(Head.from_disk(folder) if self.predict else None, lexica)

    @cached_property
    def _entries(self) -> list[Spellings]:
        return [Spellings(lexicon.entries) for lexicon in self._sources.lexica]

    @cached_property
    def _live(self) -> "LiveHead | None":
        if self.mode == "table" or self._sources.head is None:
            return None
        from spacy_power.connotation.encoders import Encoders
        from spacy_power.connotation.live import LiveHead

        live = LiveHead(self._sources.head, Encoders(self.encoder))
        if self.encoder:
            live.check_encoders()
        return live

    def load(self) -> "Scorer":
        """Read the head and the lexica now, so that a fault in them shows before any work is done."""
        _ = self._sources, self._live
        return self

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        """Power, agency, and whatever else the head and the lexica score."""
        sources = [source for source in (self._sources.head, *self._sources.lexica) if source]
        return tuple(dict.fromkeys(["power", "agency", *(name for source in sources for name in source.dimensions)]))

    @cached_property
    def lexicon_phrases(self) -> frozenset[str]:
        """The entries of several words in the loaded lexica."""
        return frozenset(name for lexicon in self._sources.lexica for name in lexicon.entries if " " in name)

    def score_predicates(self, predicates: Iterable[str]) -> list[PredicateScore]:
        """Score lemmas such as "deport" and "bow to", out of context."""
        if isinstance(predicates, str):
            raise PowerError(f"Give a list of predicates, such as [{predicates!r}].")
        predicates = list(predicates)
        if new := [predicate for predicate in dict.fromkeys(predicates) if predicate not in self._known]:
            scores = self._from_head([tidy(predicate) for predicate in new])
            self._known.update(zip(new, map(self._with_lexica, scores), strict=True))
        return [self._known[predicate] for predicate in predicates]

    def score_uses(self, uses: Sequence[Use]) -> list[PredicateScore]:
        """Score predicates in their sentences. Only mode="context" reads the sentence and the arguments."""
        if self.mode != "context" or self._live is None:
            return self.score_predicates(use.predicate for use in uses)
        uses = [use._replace(predicate=tidy(use.predicate)) for use in uses]
        return [self._with_lexica(score) for score in self._live.score_uses(uses)]

    def _from_head(self, predicates: list[str]) -> list[PredicateScore]:
        head = self._sources.head
        scores = {name: head.look_up(name) if head else PredicateScore(name) for name in predicates}
        missing = [name for name, score in scores.items() if name and score.source is None]
        if missing and self._live:
            scores.update(zip(missing, self._live.score_predicates(missing), strict=True))
        return [scores[name] for name in predicates]

    def _with_lexica(self, score: PredicateScore) -> PredicateScore:
        for entries in self._entries:
            if entry := entries.get(score.predicate):
                rated = PredicateScore(score.predicate, entry, dict.fromkeys(entry, 1.0), "lexicon")
                score = score.overridden_by(rated)
        return score

    def describe(self) -> dict[str, Any]:
        """Return the settings and the versions of the head and the lexica, as JSON-ready data."""
        head, lexica = self._sources
        return {
            "mode": self.mode,
            "predict": self.predict,
            "head": head and {"checksum": head.checksum, **{key: head.meta[key] for key in ("lexicon", "encoders")}},
            "lexica": [{"name": lexicon.name, "checksum": lexicon.checksum} for lexicon in lexica],
        }

    def to_bytes(self) -> bytes:
        """Serialize the head and the lexica themselves, so that their paths are no longer needed."""
        head, lexica = self._sources
        stored = {"format": FORMAT, "head": head and head.files, "lexica": [vars(lexicon) for lexicon in lexica]}
        return srsly.msgpack_dumps(stored)

    def from_bytes(self, data: bytes) -> "Scorer":
        """Take the head and the lexica from `to_bytes`, in place of those that the settings name."""
        stored = srsly.msgpack_loads(data)
        if stored["format"] != FORMAT:
            raise PowerError(f"The saved scores have format {stored['format']!r}, not {FORMAT}. Upgrade spacy_power.")
        for derived in ("_entries", "_live", "dimensions", "lexicon_phrases"):
            vars(self).pop(derived, None)
        self._known = {}
        head = Head(stored["head"]) if stored["head"] and self.predict else None
        self._sources = _Sources(head, tuple(_restore(**lexicon) for lexicon in stored["lexica"]))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_live"}


def _restore(name: str, checksum: str, dimensions: list[str], entries: dict[str, dict[str, list]]) -> Lexicon:
    typed = {
        predicate: {dimension: RoleScores(*pair) for dimension, pair in entry.items()}
        for predicate, entry in entries.items()
    }
    return Lexicon(name, checksum, tuple(dimensions), typed)
