import pytest


def people(make, *documents, traits=None):
    texts = {f"d{number}": [(name, "run", None) for name in names] for number, names in enumerate(documents)}
    return make(texts, traits=traits).scores().set_index("entity")["n_documents"].to_dict()


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([["Joe Biden"], ["President Biden"], ["Biden"]], {"Joe Biden": 3}),
        ([["Joe Biden"], ["Jill Biden"], ["Biden"]], {"Joe Biden": 1, "Jill Biden": 1, "Biden": 1}),
        ([["President Joe Biden|Joe Biden"], ["Jill Biden"], ["President Biden"]], {"Joe Biden": 2, "Jill Biden": 1}),
        ([["Joe Biden"], ["Mrs. Biden"]], {"Joe Biden": 1, "Mrs. Biden": 1}),
        ([["Mr. Smith|Smith"], ["Mrs. Smith|Smith"]], {"Mr Smith": 1, "Mrs Smith": 1}),
        ([["George W. Bush"], ["George H. W. Bush"]], {"George W. Bush": 1, "George H. W. Bush": 1}),
        ([["Hillary Rodham Clinton"], ["Hillary Clinton"]], {"Hillary Rodham Clinton": 2}),
        ([["Donald Trump"], ["Donald Trump Jr."]], {"Donald Trump": 1, "Donald Trump Jr.": 1}),
        ([["Georgiana Darcy", "Darcy"]], {"Georgiana Darcy": 1, "Darcy": 1}),
        ([["police"], ["the police"], ["police"]], {"police": 3}),
        ([["Cook"], ["cook"], ["Cook"]], {"Cook": 2, "cook": 1}),
        ([["President"], ["president"], ["President"]], {"President": 3}),
        ([["she", "I"], ["she", "I"]], {"she [d0]": 1, "I [d0]": 1, "she [d1]": 1, "I [d1]": 1}),
        ([["man", "man (2)"], ["man", "man (2)"]], {"man": 2, "man (2) [d0]": 1, "man (2) [d1]": 1}),
    ],
)
def test_who_is_one_across_documents(make, documents, expected):
    assert people(make, *documents) == expected
    assert sorted(people(make, *reversed(documents)).values()) == sorted(expected.values())


def test_pronouns_tell_which_surname_is_meant(make):
    traits = {
        "Bill Clinton": {"pronouns": "he"},
        "Hillary Clinton": {"pronouns": "she"},
        "Clinton": {"pronouns": "she"},
    }
    found = people(make, ["Bill Clinton"], ["Hillary Clinton"], ["Clinton"], traits=traits)
    assert found == {"Bill Clinton": 1, "Hillary Clinton": 2}


def test_members_are_credited_with_what_they_do_together(make):
    study = make({"d": [("Helen", "meet", "Tom"), ("they|Helen and Tom", "arrest", "Maria")]})
    assert study.scores().set_index("entity")["power"].to_dict() == {"Helen": 0.5, "Tom": 0.5, "Maria": -1}
    assert study.sentences("Maria")["counterparts"].tolist() == ["Helen; Tom"]
    assert study.with_groups({"them": ["they"]}).scores()["n_events"].tolist() == [1]


def test_a_short_name_finds_its_entity_and_a_wrong_one_gets_a_hint(make):
    study = make({"a": [("Joe Biden", "run", None)], "b": [("Biden", "run", None)]})
    assert study.scores("biden")[["entity", "n_events"]].values.tolist() == [["Joe Biden", 2]]
    with pytest.raises(ValueError, match="Did you mean 'Joe Biden'"):
        study.scores("Joe Bidden")


def test_a_country_is_one_under_its_usual_names(make):
    names = ["United States", "United States", "the United States of America", "U.S.", "UK", "UK", "Britain"]
    traits = {name: {"kind": "organization"} for name in names}
    assert people(make, *([name] for name in names), traits=traits) == {"United States": 4, "UK": 3}
