import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from spacy_power import PowerError, analyze, load
from spacy_power.store import stored as store
from spacy_power.store.schema import TABLES, schemas

VERSION_1 = Path(__file__).with_name("fixtures") / "study_v1"


def test_format_version_1_is_still_read():
    study = load(VERSION_1)
    assert study.documents[["doc_id", "year"]].to_numpy().tolist() == [["007", 2031], ["008", 2032]]
    assert study.events[["doc_id", "entity", "role", "predicate", "power", "start_char"]].to_numpy().tolist() == [
        ["007", "officer", "agent", "arrest", 1.0, 0],
        ["007", "Maria", "theme", "arrest", -1.0, 21],
        ["008", "Maria", "agent", "fear", -1.0, 0],
        ["008", "police", "theme", "fear", 1.0, 13],
    ]
    assert study.scores(samples=0)[["entity", "power", "n_events"]].to_numpy().tolist() == [["law", 1.0, 2]]


def test_version_1_is_read_with_todays_columns():
    stored = store.StoredStudy.open(VERSION_1)
    for name, schema in schemas(stored.dimensions, stored.metadata).items():
        assert stored.read(stored.sources[0], name, schema.names).schema == schema


def test_a_later_version_asks_for_an_upgrade(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "study")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(PowerError, match=r"format version 99.*Upgrade"):
        load(folder)


def test_what_is_no_whole_study_is_refused(tmp_path):
    with pytest.raises(PowerError, match="holds no study"):
        load(tmp_path)
    shutil.copy(VERSION_1 / "manifest.json", tmp_path)
    with pytest.raises(PowerError, match="unfinished"):
        load(tmp_path)


def test_parts_join_to_the_table(serial, monkeypatch):
    monkeypatch.setattr(store, "_BATCH_EVENTS", 300)
    stored = store.StoredStudy.open(serial)
    for name in TABLES:
        parts = list(stored.parts(name))
        assert len(parts) > 1
        pd.testing.assert_frame_equal(pd.concat(parts), stored.table(name))


def test_saving_never_replaces_another_study(serial, tmp_path):
    load(VERSION_1).save(tmp_path)
    with pytest.raises(PowerError, match="holds another study"):
        load(serial).save(tmp_path)
    assert load(tmp_path).documents["doc_id"].tolist() == ["007", "008"]


def test_a_study_whose_folder_was_overwritten_is_not_mixed_with_the_new_one(serial, tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "study")
    old = load(folder)
    shutil.copytree(serial, folder, dirs_exist_ok=True)
    for use in (old.scores, lambda: old.save(folder)):
        with pytest.raises(PowerError, match="replaced or deleted"):
            use()
    assert len(load(folder).documents) == 12


@pytest.mark.slow
def test_saving_and_loading_in_a_new_process_changes_nothing(articles, nlp, tmp_path):
    study = analyze(articles, nlp=nlp, groups={"migrants": ["migrant", "refugee"]}).filter("outlet == 'Courier'")
    study.save(tmp_path / "study")
    assert {path.suffix for path in (tmp_path / "study").rglob("[!.]*.*")} == {".json", ".parquet"}
    script = (
        "import sys, pandas, spacy_power; s = spacy_power.load(sys.argv[1]); "
        "pandas.to_pickle([s.documents, s.mentions, s.events, s.scores()], sys.argv[2])"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "study", tmp_path / "tables"], check=True)
    loaded = pd.read_pickle(tmp_path / "tables")
    for table, expected in zip(loaded, [study.documents, study.mentions, study.events, study.scores()], strict=True):
        pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert "007" in loaded[0]["doc_id"].tolist()
