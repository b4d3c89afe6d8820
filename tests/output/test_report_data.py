"""The data in report.html, read without a browser."""

import gzip
import json
import re
from base64 import b64decode
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from spacy_power.output.report import content, page


def unpacked(study, folder, by=None):
    study.export(folder, by)
    html = (folder / "report.html").read_text(encoding="utf-8")
    tables, texts = (json.loads(gzip.decompress(b64decode(each))) for each in re.findall(r'gzip">(.*?)<', html))
    return html, tables, texts


def test_the_events_add_up_to_the_scores(news, tmp_path):
    _, tables, _ = unpacked(news.filter("not in_quote"), tmp_path, "outlet")
    scores = pd.Series(tables["events"]["score:power"], dtype=float)
    pairs = pd.DataFrame(tables["pairs"]).rename(columns={"score": "power"})
    rows = pd.concat([pd.DataFrame(tables["groups"]), pd.DataFrame(tables["entities"]), pairs]).dropna(subset="power")
    assert len(rows) == 8
    assert [scores[np.cumsum(steps)].mean() for steps in rows["events"]] == pytest.approx(list(rows["power"]), abs=1e-5)


def test_each_quotation_marks_its_own_words(news, tmp_path):
    _, _, texts = unpacked(news, tmp_path)
    quotes = pd.DataFrame(texts["quotes"]).assign(event=lambda table: table["event"].cumsum())
    assert len(quotes) == len(news.events)
    for quote in quotes.itertuples():
        sentence = texts["passages"]["text"][quote.passage][quote.start :]
        event = news.events.iloc[quote.event]
        assert sentence[quote.mention :][: quote.mention_length] == event["mention"]
        assert sentence[quote.verb :][: quote.verb_length] == event["verb"]
    assert texts["names"] == ["migrants"]


def test_many_dates_become_periods(make, tmp_path):
    dates = [datetime(2019, 1, 1) + timedelta(7 * week) for week in range(52)]
    study = make({str(day): [("Ann", "help", "Bob")] for day in dates}, columns={"day": ("date", dates)})
    axes = unpacked(study, tmp_path, "day")[1]["axes"]
    assert [(axis["title"], axis["labels"][0]) for axis in axes] == [("month", "Jan 2019"), ("quarter", "2019 Q1")]


def test_the_report_shrinks_to_its_limit_and_keeps_every_name(make, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES", 144_000)
    monkeypatch.setitem(content.MOST, "entities", 1000)
    monkeypatch.setitem(content.MOST, "events", 400)
    names = [f"man{number}" for number in np.random.default_rng(0).integers(10**9, size=1500)]
    html, tables, texts = unpacked(make({"d": [(name, "help", "boy") for name in names]}), tmp_path)
    assert len(html.encode()) <= 144_000
    assert {*tables["entities"]["name"], *tables["unlisted"]} == {"boy", *names}
    assert 0 < len(texts["quotes"]["event"]) <= len(tables["events"]["doc"]) < tables["totals"]["events"]
    assert (tables["entities"]["name"][0], tables["entities"]["n_power"][0]) == ("boy", 1500)
