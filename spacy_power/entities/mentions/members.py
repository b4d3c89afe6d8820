"""What the user has said of the people in one document."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Pronouns = Literal["she", "he", "they"]
Stretch = tuple[int, int]  # Character offsets into the Doc's text.


@dataclass(frozen=True)
class CastMember:
    """One entity, under exactly this name, that is never joined to another member.

    Attributes:
        name: Its name, which is one of its aliases too.
        aliases: Wordings that are mentions of it, whatever the parser makes of them.
        pronouns: The pronoun that the text uses for it, if the user said so.
        narrates: Where the "I" outside quotations is this member.
        subject: Whether the document is about it, so that it takes the bare surname and, in doubt, the pronouns.
        spans: Mentions that an earlier component found, such as an EntityRuler's spans with one `id`.
    """

    name: str
    aliases: tuple[str, ...] = ()
    pronouns: Pronouns | None = None
    narrates: tuple[Stretch, ...] = ()
    subject: bool = False
    spans: tuple[Stretch, ...] = ()
