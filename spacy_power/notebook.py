"""Small tables for a notebook, in which every cell is text."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table under its caption. The classes keep a "$" in a sentence from being read as mathematics."""
    lines = [_row("th", header), *(_row("td", row) for row in rows)]
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p><table>{"".join(lines)}</table></div>'


def signed(score: float | None) -> str:
    """Return a score with its sign, or nothing if there is none."""
    return "" if score is None or score != score else f"{score:+.2f}"


def _row(tag: str, cells: Sequence[object]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(str(cell))}</{tag}>' for cell in cells) + "</tr>"
