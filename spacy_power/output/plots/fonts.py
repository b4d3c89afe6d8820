"""Find installed fonts for the letters that matplotlib's own font lacks."""

from __future__ import annotations

from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def add_fallback_fonts(figure: Figure) -> None:
    """Give each text of a figure the further font families that it needs. Matplotlib warns of any letter left."""
    texts = figure.findobj(Text)
    letters = {letter for text in texts for letter in text.get_text() if not letter.isascii()}
    missing = _lacking(FT2Font(font_manager.findfont(font_manager.FontProperties())), letters)
    families = []
    for path in sorted(font_manager.findSystemFonts(), key=_plain_sans_first) if missing else ():
        with suppress(RuntimeError, OSError):  # Some fonts, such as those of coloured emoji, cannot be drawn.
            if missing and (left := _lacking(font := FT2Font(path), missing)) != missing:
                font_manager.fontManager.addfont(path)  # Matplotlib's own list may be older than the font.
                families.append(font.family_name)
                missing = left
    for text in texts if families else ():
        text.set_fontfamily([*text.get_fontfamily(), *families])


def _lacking(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def _plain_sans_first(path: str) -> tuple[bool, bool, str]:
    name = path.lower()
    return any(style in name for style in ("bold", "italic", "oblique")), "sans" not in name, name
