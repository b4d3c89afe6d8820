import pytest

from spacy_power.entities.linking.linker import prepare
from spacy_power.entities.ranker.older.blinding import blind_words
from spacy_power.frames.clauses import find_clauses
from spacy_power.frames.tree import read_tree
from spacy_power.reader.blinding import blind


@pytest.mark.parametrize(
    ("text", "swapped", "read"),
    [
        (
            "Helen Varga met Thomas. She told him that her sisters admired Mrs. Reed.",
            "Oscar Varga met Laura. He told her that his brothers admired Mr. Reed.",
            "john Varga met david . he told him that his brothers admired mr Reed .",
        ),
        (
            "Elizabeth sang for the women, and Lizzy hurt herself.",
            "Robert sang for the men, and Bob hurt himself.",
            "john sang for the men , and john hurt himself .",
        ),
    ],
)
def test_an_older_resolver_s_encoder_reads_a_text_and_its_gender_swapped_copy_alike(parser, text, swapped, read):
    for version in (text, swapped):
        tree = read_tree(parser(version))
        assert " ".join(blind_words(prepare(tree, find_clauses(tree))[0])).lower() == read.lower()


def test_the_reader_is_shown_a_text_and_its_gender_swapped_copy_alike():
    texts = ("Mrs. Okoro told him that her sisters were", "Mr. Okoro told her that his brothers were")
    first, second = (blind(text.split(), [0] * 8) for text in texts)
    assert first == second
    assert first[1][0] != first[1][3], "It can still tell that two people differ."
