"""Each layout in layouts.txt imitates a real program's or publisher's.

What stands below a line "---", or else all of it, comes three times. {a}, {b} and {c} are sentences of three speakers,
{a<} and {a>} the halves of one, and {x} is action. A "#" that starts a line is the line's number.
"""

import re
from itertools import count
from pathlib import Path

import pytest

from spacy_power.layout.blocks import read_layout


def read_layouts(path):
    return dict(re.findall(r"(?ms)^=== (.*?)\n(.*?)(?=^=== |\Z)", path.read_text("utf-8")))


LAYOUTS = read_layouts(Path(__file__).with_name("layouts.txt"))


def fill(layout):
    """Return a text in a layout, and who says each of its sentences."""
    head, _, body = layout.rpartition("---\n")
    said, numbers = {}, count(1)

    def sentence(match):
        who, half = match.groups()
        if half != ">":
            said[f"{'The clerk' if who == 'x' else 'I'} hired {len(said) + 2} nurses for the night shift."] = who
        first, second = list(said)[-1].split(" nurses ")
        return {"<": first, ">": f"nurses {second}"}.get(half, f"{first} nurses {second}")

    text = re.sub(r"\{([abcx])([<>]?)\}", sentence, head + body * 3)
    return re.sub(r"(?m)^#(?= )", lambda _: f"{(next(numbers) - 1) % 25 + 1:2}", text), said


def speakers(text):
    """Return each block's words, with its speaker's name or else its kind."""
    page, blocks, _ = read_layout(text)
    words = {block.start: " ".join(page.text[block.start : block.end].split()) for block in blocks}
    return [(words[block.start], words.get(block.speaker, block.kind)) for block in blocks if block.kind != "name"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_sentence_is_whole_and_has_its_speaker(name, newline):
    text, said = fill(LAYOUTS[name])
    blocks = speakers(text.replace("\n", newline))
    found = {(who, next((by for words, by in blocks if sentence in words), None)) for sentence, who in said.items()}
    # Entities join "ROTH" to "ANA ROTH".
    found = {(who, by and re.sub(r".* (?=ROTH$|OKORO$)", "", by)) for who, by in found}
    assert {by for who, by in found if who == "x"} <= {"action", "prose"}
    spoken = {pair for pair in found if pair[0] != "x"}
    names = {by for _, by in spoken}
    assert len(spoken) == len(names) == len(set(said.values()) - {"x"}), spoken
    assert not names & {None, "action", "prose", "quoted", "heading"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ANA: I hired you.\nBEN: I obey you.", ["ANA", "BEN"]),
        ("ANA: I hired you. BEN: I obey you. ANA: Good.", ["ANA", "BEN", "ANA"]),
        ("[00:01] Ana: Did you go?\n[00:04] Dr. Ng (smiling): I went.\n[00:09] Ana: Why?", ["Ana", "Dr. Ng", "Ana"]),
        ("ANA.\nI hired you.\n\nBEN.\nI obey.\n\nANA.\nDo you?\n\nBEN.\nI do.", ["ANA", "BEN", "ANA", "BEN"]),
        ("Q. Did you go?\n\nA. I went.\n\nQ. Did you stay?\n\nA. I left.", ["Q", "A"] * 2),
        ("((Wikinews)) Did you go?\n\nAna Roth: I went.\n\n((WN)) Why?\n\nAR: I had to.", ["Wikinews", "Ana Roth"] * 2),
        ("((Ben)) Did you go?\n\nAR I went.\n\n((Ben)) Why?\n\nAR I had to.", ["Ben", "AR"] * 2),
        ("Q: Did you go?\n\nI went.\n\nQ: Why did you?\n\nI had to.", ["Q", "prose"] * 2),
        ('Ana: "I left."\nBen: "I stayed."\nAna: "I know."', ["Ana", "Ben", "Ana"]),
        ("Ana: The judge freed the nurse.\nBen: The mayor fired the clerk.\n" * 2, ["Ana", "Ben"] * 2),
    ],
)
def test_short_conversations(text, expected):
    assert [by for _, by in speakers(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Image: Ana Roth.\n\nImage: Ben Ng.\n\nNote: I took none of them.",
        "Born: 1901.\nDied: 1980.\nSpouse: Ana Roth.",
        "She wrote a list.\n\nMonday: I rested.\n\nTuesday: I worked.",
        "I.\n\nI left.\n\nII.\n\nI came back.",
        "From: Ana Roth\nTo: Ben Okoro\nSubject: Did you go?\n\nI went.\n\n" * 3,
        "Pros: I liked my team.\nCons: I feared my boss.\n\n" * 3,
        'Ana said: "I left."\n\nBen Okoro, a nurse, said: "I stayed."\n\n' * 3,
        "Yes. I went there.\n\nWell. We left early.\n\n" * 4,
        "Then I left.\n\nLater I came back.\n\n" * 4,
        "A. I propose a tax.\n\nB. We oppose it.\n\n" * 3,
        "9 January 2031\n\nI hired a cook.\n\n10 January 2031\n\nI fired him.\n\n" * 2,
        "Genesis 1:1\nGod created the heaven.\n\nGenesis 1:2\nThe earth was without form.",
        "Leeds\t12\t5\nYork\t3\t4\n" * 4,
        ("HELEN\n\n" + "I walked on. " * 300 + "\n\nTOM\n\n" + "I waited. " * 300 + "\n\n") * 3,
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_conversation(text):
    assert {by for _, by in speakers(text)} <= {"prose", "heading"}


def test_a_court_names_its_examiner_and_its_witness():
    def examine(witness, counsel):
        return f"{witness}, having been duly sworn, testified:\n\nBY {counsel}:\n\nQ. Did you go?\n\nA. I went.\n\n"

    blocks = speakers(examine("BEN OKORO", "MS. ROTH") + examine("EVA NG", "MR. LAKE"))
    assert [by for words, by in blocks if words in ("Did you go?", "I went.")] == [
        *("MS. ROTH", "BEN OKORO", "MR. LAKE", "EVA NG")
    ]


def test_a_screenplays_scenes_are_its_sections():
    text, _ = fill("INT. CLINIC - NIGHT\n\nANA\n{a}\n\nBEN\n{b}\n\n")
    assert [heading.title for heading in read_layout(text).headings] == ["INT. CLINIC - NIGHT"] * 3


def test_only_directions_are_taken_out_of_a_speech():
    text = "Ana: [My boss] fired me at 9:30. (I wept.) (She stands.) I [inaudible] left.\nBen: I know.\nAna: Do you?"
    assert speakers(text)[:3] == [
        ("[My boss] fired me at 9:30. (I wept.)", "Ana"),
        ("She stands.", "action"),
        ("I left.", "Ana"),
    ]
