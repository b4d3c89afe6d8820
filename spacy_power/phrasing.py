"""Counts and names as messages, figures and the report write them."""


def counted(number: int, noun: str) -> str:
    """Write "1 event" or "1,200 events"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clip(text: object, length: int) -> str:
    """Cut the end off a text that is too long."""
    text = str(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def short(name: object, length: int = 40) -> str:
    """Fit a name on one line. The middle goes, since names with a document's id differ at the end."""
    text = " ".join(str(name).split())
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"
