import pytest

from spacy_power.frames.tree import read_tree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They hired Ann Reed.[3] Reed left.[4][5]", ["They hired Ann Reed .", "Reed left ."]),
        ("She thanked him.[citation needed] He left.¹ We stayed.", ["She thanked him .", "He left .", "We stayed ."]),
        ("My (25F) boyfriend [26M] hit my mom(55F).", ["My boyfriend hit my mom ."]),
        ("[My boss](https://example.org/a_b) thanked *Tom*.", ["My boss thanked Tom ."]),
        ("PARIS, Aug. 12 (AP)--Edith Harlow died.", ["Edith Harlow died ."]),
        ("[00:01] Ana (smiling): Go home\n[00:04] Ben: I will", ["Ana", "Go home", "Ben", "I will"]),
    ],
)
def test_a_plain_docs_tree_has_only_what_is_read(parser, text, expected):
    words = read_tree(parser(text)).words
    assert [" ".join(w.text for w in words if w.sentence == n) for n in range(words[-1].sentence + 1)] == expected
    assert all(text[word.start : word.end] == word.text and word.head.sentence == word.sentence for word in words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My boyfriend [26M] hit me.", {"boyfriend": ["hit"], "I": ["hit"]}),
        ("They hired Ann Reed.[3] Reed thanked the nurses.[4]", {"Ann Reed": ["hire", "thank"], "nurses": ["thank"]}),
    ],
)
def test_a_mark_is_nobody_and_hides_nobody(nlp, text, expected):
    found = {name: [event.frame.predicate for event in each.events] for name, each in nlp(text)._.entity_power.items()}
    assert {name: events for name, events in found.items() if name != "they"} == expected
