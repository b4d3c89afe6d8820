import pytest

from spacy_power.corpus.doubts import foreign_language

ENGLISH = "The governor said that the city would have to build more hospitals for the people of the region. "
RUSSIAN = "Губернатор сказал, что городу придётся строить больше больниц для жителей области. "


@pytest.mark.parametrize("length", [20, 55, 120, 600])
def test_one_foreign_quotation_leaves_a_text_english_wherever_it_stands(length):
    texts = (ENGLISH * place + RUSSIAN * (length // 4) + ENGLISH * (length - place) for place in range(0, length, 3))
    assert set(map(foreign_language, texts)) == {None}


@pytest.mark.parametrize("length", [10, 60, 600])
def test_an_english_opening_leaves_a_text_foreign(length):
    assert foreign_language(ENGLISH * (length // 10) + RUSSIAN * length) == "Russian"
