# ruff: noqa: E501
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_power.corpus.cleaning import clean
from spacy_power.layout.blocks import read_layout

PROSE = "Helen hired Thomas, and he thanked her for it."
BOOK = (
    "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\n{}\n\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\n\nLicence.\n"
)
LINES = [
    *("Ana: I left.", "BEN", "Q. Did you?", "A. I did.", "[00:01] Ben: (laughs) No.", "INT. HALL - DAY", "Chapter 1"),
    *("> I quit.", "((AR)) Why?", "Ana Roth  0:03", "00:00:01,000 --> 00:00:02,000", "<v Ana>Hi", "1", "", "  ", "- a"),
    *("Best wishes", "*a* [b](c.d)[1]", "&gt;", "ar-", "rested.", "JUDGE FREES NURSES", "Ana Roth, BY MR. NG:", PROSE),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann left.[3][a] Tom[note 1] stayed [4, 7].² So did Eva.12 She paid 3.50.", "Ann left. Tom stayed. So did Eva. She paid 3.50."),
        ("He said “[t]he [two] men” left.", None),
        ("My (25F) wife [f, 30] and my son 12M left. They paid $26M for 40M shares.", "My wife and my son left. They paid $26M for 40M shares."),
        ("![a](b.png)[Ann](https://a.org/x_(y)) *never* ~~hit~~ saw ***him***, 2 * 3 * 4.", "Ann never saw him, 2 * 3 * 4."),
        ("---\ntitle: A\n---\n# News\nAnn left\n- Tom paid\n- Eva ran\n\n```py\nx = 1\n```", "News\n\nAnn left\n\nTom paid\n\nEva ran"),
        ("The police ar-\nrested the asylum-\nseekers, and de-\ntained Anglo-\nSaxons.", "The police arrested the asylum-seekers, and detained Anglo-Saxons."),
        ("1\n00:00:01,000 --> 00:00:03,000\nThey held\n\n2\n00:00:03,100 --> 00:00:05,000\n<i>the men.</i>\n", "They held the men."),
        ("POLICE BEAT OKORO\n\nThey held Okoro.", "Police beat Okoro\n\nThey held Okoro."),
        (BOOK.format("Ann left.") + BOOK.format("Tom stayed."), "Ann left.\n\nTom stayed."),
    ],
)  # fmt: skip
def test_what_is_read(text, expected):
    assert clean(text).text == (expected or text)


def test_headlines_are_no_titles():
    def titles(*lines):
        return [heading.title for heading in read_layout("".join(f"{a}\n\n{PROSE}\n\n" for a in lines)).headings]

    assert titles("STRIKERS BLOCK THE PORT", "KING PARDONS REBELS", "MINERS FREED AT LAST") == []
    tales = ["THE WOLF AND THE MAN", "HANS IN LUCK", "OLD SULTAN"]
    assert titles(*tales) == tales


def test_quoted_lines_are_blocks_of_their_own():
    page, blocks, _ = read_layout("&gt; I begged\nhim.\n>\n> I left.\nYou did well.\n\n>5 people came.")
    assert [(block.kind, " ".join(page.text[block.start : block.end].split())) for block in blocks] == [
        *(("quoted", "I begged him."), ("quoted", "I left."), ("prose", "You did well."), ("prose", ">5 people came."))
    ]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=25).map("\n".join))
def test_blocks_are_in_order_and_apart_and_keep_the_originals_letters(text):
    shown, blocks = read_layout(text).in_original(text)
    edges = [edge for block in blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert all(block.start < block.end and (block.speaker >= 0) == (block.kind == "turn") for block in blocks)
    assert all(kept in (" ", own) for kept, own in zip(shown, text, strict=True))
    assert clean(text).text.count("Helen hired Thomas") == text.count(PROSE) or "-->" in text
