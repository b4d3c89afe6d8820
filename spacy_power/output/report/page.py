"""Fill the report's template."""

from __future__ import annotations

import json
from pathlib import Path, PurePath
from typing import Any

import jinja2

from spacy_power.analysis.columns import NEUTRAL_BAND
from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS
from spacy_power.analysis.stats.method import Method
from spacy_power.analysis.warnings import study_warnings
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.output import methods, summary
from spacy_power.output.report.content import Content
from spacy_power.output.report.packing import fit
from spacy_power.output.result_tables import ResultTables
from spacy_power.phrasing import clip, counted, short

MAX_BYTES = 9_500_000
SIGNATURE = '<meta name="generator" content="spacy_power">'
_LISTED = 50
_MOST_WARNINGS = 500
_TABLES_SHARE = 0.6  # The numbers may take this much of the file, and the texts take what is left.


def render(results: ResultTables) -> str:
    """Return the page, with as much evidence as fits in `MAX_BYTES`."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.globals.update(
        counted=counted, signature=SIGNATURE, min_events=MIN_EVENTS, min_units=MIN_UNITS, neutral=NEUTRAL_BAND
    )
    template, about = environment.get_template("report.html.j2"), _about(results)
    room = MAX_BYTES - len(template.render(**about, tables="", texts="").encode())
    content = Content(results)
    tables = fit(content.build, room * _TABLES_SHARE)
    return template.render(**about, tables=tables, texts=fit(content.passages().build, room - len(tables)))


def _about(results: ResultTables) -> dict[str, Any]:
    filtered = results.filtered
    manifest, whole, events = filtered.manifest, filtered.linked.stored.manifest, filtered.events
    sources = [PurePath(str(source)).name for source in manifest["input"]["sources"]]
    settings = {key: manifest[key] for key in ("versions", "parser", "components", "input", "renamed")}
    scored = events[events["power"].notna()]
    listed = summary.summary_table(filtered, results.by)[:_LISTED]
    return {
        "corpus": clip(", ".join(sources), 80) if 0 < len(sources) <= 3 else "",
        "n_documents": int(filtered.kept.sum()),
        "n_tokens": int(filtered.linked.documents["n_tokens"][filtered.kept].sum()),
        "in_context": IN_CONTEXT[0] in filtered.dimensions,
        "own": [(own.name, clip(own.source, 300)) for own in filtered.settings.own],
        "triggers": summary.triggers_sentence(filtered),
        "empty": summary.why_empty(filtered),
        "warnings": [each._replace(text=clip(each.text, 1000)) for each in study_warnings(filtered)[:_MOST_WARNINGS]],
        "summary": listed.round(dict.fromkeys(listed.select_dtypes("float"), 2)).astype(str).map(short),
        "n_events": len(events),
        "n_scored": len(scored),
        "sources": scored["source"].value_counts().to_dict(),
        "filters": [clip(text, 300) for text in filtered.settings.filters[:_LISTED]],
        "rescoring": [clip(step, 300) for step in filtered.settings.rescoring.steps[:_LISTED]],
        "methods": clip(methods.paragraph(filtered, Method()), 20_000),
        "references": [reference.plain() for reference in methods.references(filtered)],
        "settings": clip(json.dumps(settings, indent=2, ensure_ascii=False), 20_000),
        "notes": [clip(note, 500) for note in manifest["notes"][:_LISTED]],
        "skipped": {
            why: (len(whole[why]), [_entry(each) for each in manifest[why][:_LISTED]]) for why in ("empty", "failed")
        },
    }


def _entry(entry: Any) -> str:
    return clip(": ".join(map(str, entry.values())) if isinstance(entry, dict) else entry, 300)
