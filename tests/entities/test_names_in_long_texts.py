"""What only many uses of a name can show."""

import pytest

from tests.known_faults import misread

PAUSE = "\n\n" + "The rain fell on the roofs all night. " * 40 + "\n\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Captain Reed] left. [General Reed] stayed. " + "Captain Reed wrote. General Reed replied. " * 8, "ab"),
        (
            "[Captain Reed] sailed. " + "Captain Reed fought. " * 8 + "[Major Reed] came. " + "Major Reed slept. " * 8,
            "aa",
        ),
        ("[General Marsh] arrived. " + "General Marsh spoke. The general frowned. " * 6 + "[The general] left.", "aa"),
        ("[Mary] sang. " + "Mary played. " * 20 + PAUSE + "[Mary King] danced. " + "Miss King smiled. " * 4, "ab"),
        ("[Mary] sang. " + "Mary played. " * 20 + "[Mary King] danced. " + "Miss King smiled. " * 4, "aa"),
        ("[Fred] sang. " + "Fred played. " * 4 + PAUSE + "[Frederick] danced. " + "Frederick smiled. " * 4, "ab"),
        ("[Patrick Henry] loved liberty." + PAUSE * 16 + "[Henry] ran. " + "Henry hid the boat. " * 6, "ab"),
        ("[Patrick Henry] loved liberty. [Henry] ran. " + "Henry hid the boat. " * 6, "aa"),
        ("[Walter Reed] governed Ohio. His father, [Walter Reed Sr.], made iron. [Mr. Reed] won again.", "aba"),
    ],
    ids=lambda value: value[:30],
)
def test_the_whole_text_decides_whether_two_wordings_have_one_bearer(pattern, text, expected):
    assert pattern(text) == expected


@pytest.mark.parametrize(("husband", "expected"), [("Mr. Thomas Marsh", "aa"), ("Mr. Thomas Hale", "ab")])
def test_a_maiden_name_gives_way_to_a_husbands(pattern, husband, expected):
    text = (
        f"[Miss Anna Reed] met {husband}. Anna Reed wrote to him. Miss Reed waited.{PAUSE}"
        "ANNA MARSH'S DIARY\n\n[Mrs. Anna Marsh] kept the house. Mrs. Marsh hired a cook."
    )
    assert pattern(text) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        misread(
            "[Count Orlov] bowed. " + "Count Orlov spoke. " * 3 + "Castle Orlov stood high. " * 6,
            "Count Orlov",
            why="the castle is a person",
        ),
        ("[W. Reed] wrote the book. Walter Reed died.", "Walter Reed"),
        misread(
            "[Harlow] spoke. " + "Harlow smiled. " * 11 + "In the kitchen Garden Harlow wept.",
            "Harlow",
            why="the garden is a given name",
        ),
        ("[We] are friends. " + "We walked home. " * 30, "we"),
    ],
    ids=["a place", "an initial", "a slip", "a predicate"],
)
def test_an_odd_wording_does_not_name_someone(read, text, name):
    assert read(text)[0].name == name


def test_a_house_is_nobodys_pronoun(read):
    text = "They dined at Thornby. " * 9 + "Darcy left Thornby. [He] wrote a letter."
    assert read(text)[0].name == "Darcy"


SCENE = (
    '"Will you sit for me, Basil?" asked Dorian.\n\n"I will not," said the painter. The painter took up a brush.\n\n'
    '"You are cruel, Basil," said Dorian.\n\n"I am busy, Dorian," said Basil.\n\n'
    "The gardener came in. The gardener ignored Basil.\n\n"
)


def test_a_standing_description_joins_whoever_answers_to_it(nlp):
    entities = nlp((SCENE + PAUSE) * 14)._.entity_power
    assert "the painter" in {mention.text for mention in entities["Basil"].mentions}
    assert not [m for m in entities["Basil"].mentions if m.text.lower() in ("the gardener", "dorian")]
