"""Copies, recurring people, filtered copies and sheets that outlive an analysis."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spacy_power
from spacy_power.store.across.copies import find_originals

FILES = Path(__file__).parents[1] / "corpus" / "ordinary_files"

GROUPS = {"migrants": ["migrant"], "police": ["police", "officer"]}


def test_near_copies_are_found_and_other_texts_are_not():
    rng = np.random.default_rng(0)
    texts = [" ".join(map(str, rng.integers(1000, size=200))) for _ in range(3)]
    edited = f"Wire: {texts[1][:-60]} More follows."
    assert find_originals([*texts, texts[0].upper(), edited, texts[2][:100]]).tolist() == [0, 1, 2, 0, 1, 5]


def test_one_text_ten_times_is_too_little_data():
    study = spacy_power.analyze(FILES / "wire_copies.csv", groups=GROUPS)
    assert study.documents["copy_of"].tolist() == [None, *"0" * 9]
    [test] = study.compare().to_dict("records")
    assert np.isnan(test["p"])
    assert "Too little data" in test["note"]
    assert "Copies" in test["note"]


def test_a_filtered_copy_holds_nothing_of_the_other_documents(tmp_path):
    study = spacy_power.analyze(FILES / "consent.csv").filter("consent == 'yes'")
    study.save(tmp_path)
    study.export(tmp_path)
    stored = [pd.read_parquet(path).to_csv() for path in tmp_path.rglob("*.parquet")]
    written = [path.read_text("utf-8") for path in tmp_path.iterdir() if path.suffix in (".json", ".csv", ".md")]
    assert not [text for text in stored + written if "Quist" in text or "ben@" in text]
    pd.testing.assert_frame_equal(spacy_power.load(tmp_path).events, study.events)


def test_groups_of_people_who_recur_are_a_sample_of_people(make):
    rng = np.random.default_rng(0)
    names = [f"Ann {first}{second}son" for first in "BCDFGHJK" for second in "aeiou"]
    habits = dict(zip(names, rng.choice(["arrest", "fear"], len(names)).tolist(), strict=True))
    study = make(
        {str(n): [(name, habits[name], "the crowd") for name in rng.choice(names, 12).tolist()] for n in range(80)}
    )
    splits = (rng.permutation(names).tolist() for _ in range(20))
    tests = (study.with_groups({"a": {"entities": each[:20]}, "b": {"entities": each[20:]}}) for each in splits)
    assert sum(each.compare(samples=100)["p"][0] < 0.05 for each in tests) <= 3
    assert study.compare(names[0], "the crowd")["p"].notna().all()


def test_a_noun_matches_a_title_and_no_surname(make):
    study = make({"d": [("Aaron Judge", "help", "Judge Ruiz"), ("the judge", "run", None)]}, {"judges": ["judge"]})
    assert set(study.members()["entity"]) == {"Judge Ruiz", "the judge"}


def test_of_keeps_the_narrators_own():
    texts = {
        "mine": "My husband fired the cook.",
        "hers": "I met Anna. Her husband hired a cook.",
        "far": "My sister's husband left.",
    }
    study = spacy_power.analyze(texts, groups={"husband": {"words": ["husband"], "of": "narrator"}})
    assert study.members()["doc_id"].tolist() == ["mine"]
    assert study.with_groups({"g": {"words": ["husband"], "of": "Anna"}}).members()["doc_id"].tolist() == ["hers"]
    with pytest.raises(spacy_power.PowerError, match="Did you mean 'narrator'"):
        study.with_groups({"g": {"words": ["husband"], "of": "narator"}})


def test_a_sheet_still_fits_after_an_analysis_with_a_cast(tmp_path):
    verbs = "arrested thanked hired fired helped warned".split()
    texts = [f"On day {n}, Helen {verb} Tom. Nell {verbs[n % 5]} Tom." for n, verb in enumerate(verbs * 4)]
    first = spacy_power.analyze(texts)
    sheet = first.validation_sheet(tmp_path / "sheet.csv", 90, of=["Helen", "Tom"], blind=True)
    is_tom = sheet["sentence"].str.contains("[Tom]", regex=False)
    sheet.assign(entity=np.where(is_tom, "Tom", "Helen"), rating=np.where(is_tom, -1, 1)).to_csv(
        tmp_path / "marked.csv"
    )
    second = spacy_power.analyze(texts, cast={"Helen": {"aliases": ["Nell"]}})
    assert set(second.events["event_id"]) == set(first.events["event_id"])
    assert second.compare("Helen", "Tom", checked=tmp_path / "marked.csv")["difference"][0] == pytest.approx(1, abs=0.1)
