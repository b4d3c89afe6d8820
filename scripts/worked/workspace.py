"""What the worked studies share: where things lie, and how results become pages."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

import spacy_power
from spacy_power.assets import fetch
from spacy_power.study import Study


@dataclass(frozen=True)
class Workspace:
    """The folders of one run.

    Attributes:
        data: The public corpora and lexica; empty to download them.
        work: For stored studies and generated stories.
        docs: The manual.
        reuse: Whether to load the studies of an earlier run instead of parsing again.
    """

    data: str
    work: Path
    docs: Path
    reuse: bool = False

    def fetch(self, name: str) -> Path:
        """Find or download a public file."""
        return fetch(name, self.data or None)

    def analyze(self, name: str, source: Any, **options: Any) -> Study:
        """Analyse a corpus into the work folder."""
        if self.reuse and (self.work / name).exists():
            return spacy_power.load(self.work / name)
        return spacy_power.analyze(source, output=self.work / name, overwrite=True, **options)

    def publish(self, page: str, figures: dict[str, Figure], **results: Any) -> None:
        """Save the figures, and fill the page's template with the results."""
        for folder in ("images", "worked"):
            (self.docs / folder).mkdir(parents=True, exist_ok=True)
        for name, figure in figures.items():
            figure.savefig(self.docs / "images" / f"{name}.png", dpi=110)
        loader = jinja2.FileSystemLoader(Path(__file__).parent / "pages")
        environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True)
        environment.filters.update(signed=signed, p=p_value, percent="{:.0%}".format, count="{:,.0f}".format)
        environment.filters.update(scores=score_rows, tests=comparison_rows, table=markdown, gap=gap)
        environment.filters.update(precise=precise, yes_no=yes_no, side_by_side=side_by_side)
        text = environment.get_template(f"{page}.md.j2").render(**results)
        (self.docs / "worked" / f"{page}.md").write_text(text + "\n", encoding="utf-8")


def signed(score: float, digits: int = 2) -> str:
    """Write a score."""
    return "" if pd.isna(score) else f"{round(score, digits) + 0:+.{digits}f}".replace("-", "−")


def p_value(p: float) -> str:
    """Write a p-value."""
    return "" if pd.isna(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def gap(row: pd.Series) -> str:
    """Write a comparison's difference with its interval and p."""
    if pd.isna(row["p"]):
        return f"{signed(row['difference'])}, on too little data to test"
    p = p_value(row["p"])
    return f"{signed(row['difference'])} ({_interval(row['low'], row['high'])}, p {p if '<' in p else f'= {p}'})"


def precise(row: pd.Series) -> str:
    """Write a small difference and its interval."""
    value, low, high = (signed(row[column], 3) for column in ("difference", "low", "high"))
    return f"{value} ({low} to {high})" if low else f"{value} (too little data)"


def yes_no(value: bool | None) -> str:
    """Write a truth value, which may be missing."""
    return "" if pd.isna(value) else "yes" if value else "**no**"


def side_by_side(tables: dict[str, pd.DataFrame]) -> list[tuple[str, list[pd.Series | None]]]:
    """Pair the rows of sensitivity tables by their setting, less the verb or name that it gives in brackets."""
    rows = [{row["setting"].partition(" (")[0]: row for _, row in table.iterrows()} for table in tables.values()]
    return [(setting, [each.get(setting) for each in rows]) for setting in rows[0]]


def markdown(table: pd.DataFrame) -> str:
    """Write a table's cells as they are."""
    rows = [list(table), ["---"] * table.shape[1], *table.astype(object).fillna("").itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def score_rows(table: pd.DataFrame, *keys: str) -> str:
    """Write the main columns of a score table."""
    columns = {
        "power": table["power"].map(signed),
        "95% interval": list(map(_interval, table["power_low"], table["power_high"])),
        "between people": table["power_between_people"].map(signed),
        "agency": table["agency"].map(signed),
        "power in context": table["power_in_context"].map(signed),
        "agency in context": table["agency_in_context"].map(signed),
        "as agent": table["agent_share"].map("{:.0%}".format, na_action="ignore"),
        "scored events": table["n_power"].map("{:,}".format),
    }
    return markdown(table[["entity", *keys]].assign(**columns))


def comparison_rows(table: pd.DataFrame, *keys: str) -> str:
    """Write the main columns of comparisons, with the corrected p if there is one."""
    p = "p_holm" if "p_holm" in table else "p"
    columns = {
        "difference": table["difference"].map(signed),
        "95% interval": list(map(_interval, table["low"], table["high"])),
        "Holm p" if p == "p_holm" else p: table[p].map(p_value),
        "events": [f"{a:,} and {b:,}" for a, b in zip(table["n_a"], table["n_b"], strict=True)],
    }
    return markdown(table[list(keys)].assign(**columns))


def _interval(low: float, high: float) -> str:
    return "too little data" if pd.isna(low) else f"{signed(low)} to {signed(high)}"
