from spacy_power.reader.genders import given_names
from spacy_power.training.coref.gold import Gold
from spacy_power.training.coref.swapping import rewrite, swap_genders, use_they


def test_a_swap_turns_every_gendered_word_and_moves_the_clusters(parser):
    text = "Mrs. Reed told her brother that he owed her a letter."
    gold = Gold("toy", text, {"a": ("person", [(0, 9), (15, 18), (40, 43)]), "b": ("person", [(15, 26), (32, 34)])})
    copy = rewrite(gold, swap_genders(parser(text)), "swapped")
    assert copy.text == "Mr. Reed told his sister that she owed him a letter."
    assert [[copy.text[a:b] for a, b in spans] for _, spans in copy.clusters.values()] == [
        ["Mr. Reed", "his", "him"],
        ["his sister", "she"],
    ]


def test_a_given_name_swaps_to_the_same_name_throughout(parser):
    changes = swap_genders(parser("Helen Varga met Thomas Reed. Helen smiled."))
    assert [token.text for token in changes] == ["Helen", "Thomas", "Helen"]
    first, second, third = changes.values()
    assert (first == third, given_names()[first.lower()], given_names()[second.lower()]) == (True, "m", "f")


def test_singular_they_takes_a_plural_verb(parser):
    text = "She loves her work, and he thanks her."
    copy = rewrite(Gold("toy", text, {}), use_they(parser(text), "she her hers herself"), "they")
    assert copy.text == "They love their work, and he thanks them."
