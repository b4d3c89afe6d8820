"""Show a Doc with its entities and scored verbs marked, in the manner of displaCy."""

from __future__ import annotations

from collections import defaultdict
from html import escape
from itertools import groupby

from spacy.tokens import Doc, Span

from spacy_power.errors import PowerError, require
from spacy_power.pipeline.doc.extensions import NOT_ANALYSED, results_of

_RAISES, _LOWERS, _NEUTRAL, _UNSCORED, _VERB = "#A9D3EC", "#F6C3A0", "#DDDDDD", "#F3F3F3", "#FFE9A8"
_MARK = (
    '<mark style="background: {colour}; color: #1C2430; padding: 0.3em 0.45em; border-radius: 0.35em">{text}'
    '<span style="font-size: 0.7em; font-weight: bold; margin-left: 0.5em">{label}</span></mark>'
)


class Html(str):
    """HTML that a notebook shows as such."""

    def _repr_html_(self) -> str:
        return str(self)


def render(text: Doc | Span, dimension: str = "power") -> Html:
    """Mark each mention with its entity and the scores that it gets there, and each scored verb with its predicate.

    Args:
        text: A Doc that `entity_power` has seen, or a Span of one, such as a sentence.
        dimension: The score to show.
    """
    span = text[:] if isinstance(text, Doc) else text
    entities = results_of(span.doc).entities
    if not entities.analysed:
        raise PowerError(NOT_ANALYSED)
    scores = defaultdict(list)
    marks = {}
    for entity in entities.values():
        require(dimension, entity.scores, "dimension")
        for event in entity.events:
            if (score := event.scores[dimension]) is not None:
                scores[event.mention.start, event.mention.end].append(score)
                verb = event.frame.verb
                marks[verb.i, verb.i + 1] = (event.frame.predicate, _VERB)
        for mention in entity.mentions:
            found = scores[mention.start, mention.end]
            label = " ".join([entity.name, *(f"{score:+g}" if score else "0" for score in found)])
            colour = _UNSCORED if not found else _RAISES if sum(found) > 0 else _LOWERS if sum(found) < 0 else _NEUTRAL
            marks[mention.start, mention.end] = (label, colour)
    return Html(_draw(span, marks))


def _draw(span: Span, marks: dict[tuple[int, int], tuple[str, str]]) -> str:
    # Marks cannot nest, and "her" in "her brother" would hide him. So a mention gives up the words of those inside it.
    owner = {}
    for start, end in sorted(marks, key=lambda mark: mark[0] - mark[1]):
        owner.update(dict.fromkeys(range(start, end), (start, end)))
    pieces = []
    for mark, tokens in groupby(span, key=lambda token: owner.get(token.i)):
        words = span.doc[(run := list(tokens))[0].i : run[-1].i + 1]
        if mark:
            label, colour = marks[mark]
            pieces.append(_MARK.format(text=escape(words.text), label=escape(label), colour=colour))
        pieces.append(escape(words[-1].whitespace_ if mark else words.text_with_ws))
    return f'<div style="line-height: 2.3; white-space: pre-line">{"".join(pieces)}</div>'
