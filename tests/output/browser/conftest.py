"""Reports of real studies, opened in Debian's Chromium and Firefox."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest

import spacy_power
from spacy_power.study import Study

PATIENCE = 120_000  # Milliseconds. Every wait is for something to happen, so this costs nothing unless a test fails.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# The panel of downloads would take the keyboard from the tests that follow.
FIREFOX = {"channel": "moz-firefox", "firefox_user_prefs": {"browser.download.alwaysOpenPanel": False}}
GROUPS = {
    "police": ["police", "officer"],
    "protesters": ["protester", "activist"],
    "officials": ["official", "government"],
}
FAILED = {"doc_id": "broken.txt", "reason": "ValueError: no text"}


@pytest.fixture(scope="session")
def driver():
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, driver, downloads):
    if not (path := shutil.which(request.param) or shutil.which(f"{request.param}-esr")):
        pytest.skip(f"needs {request.param} on PATH")
    options = {"args": QUIET} if request.param == "chromium" else FIREFOX
    launch = getattr(driver, request.param).launch
    browser = launch(executable_path=path, downloads_path=downloads, timeout=PATIENCE, **options)
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def tab(browser):
    """One tab for all tests, since a new one is slow to open. It notes script errors and requests for other files."""
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: request.url.startswith("http") and page.faults.append(request.url))
    return page


@pytest.fixture
def show(tab):
    """Open the report in a folder, at an address."""

    def show(folder, view="", width=1300):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(f"{(folder / 'report.html').as_uri()}#{view}")
        tab.wait_for_selector("body.ready")
        return tab

    tab.faults.clear()
    yield show
    assert not tab.faults


@pytest.fixture
def saved(tab, downloads):
    """Press a button that saves a file, and read the file. Firefox does not always tell its driver of a download."""

    def saved(within, kind):
        before = set(downloads.iterdir())
        tab.locator(f"{within} .tools button", has_text=kind).first.click()
        for _ in range(PATIENCE // 100):
            tab.wait_for_timeout(100)
            new = list(set(downloads.iterdir()) - before)
            if len(new) == 1 and new[0].suffix not in (".part", ".crdownload") and (content := new[0].read_bytes()):
                return content
        pytest.fail(f"No {kind} file was saved from {within}.")

    return saved


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    def exported(study, by=None):
        study.export(folder := tmp_path_factory.mktemp("report"), by)
        return folder

    return exported


@pytest.fixture(scope="session")
def articles_study(data):
    articles = pd.read_csv(data / "corpora" / "wikinews_2019.csv")
    about = articles["text"].str.contains("police|protester", case=False) & (articles["text"].str.len() < 4000)
    return spacy_power.analyze(articles[about], id_column="url", groups=GROUPS, triggers="all")


@pytest.fixture(scope="session")
def articles(articles_study, exported):
    return exported(articles_study)


@pytest.fixture(scope="session")
def rescored(articles_study, exported):
    """The articles with Rashkin's dimensions, a filter and a document that failed."""
    stored = articles_study._stored
    study = Study(replace(stored, manifest={**stored.manifest, "failed": [FAILED]}), GROUPS)
    return exported(study.filter("not in_quote").rescore("rashkin"), by="date:quarter")


@pytest.fixture(scope="session")
def novel_study(data):
    text = (data / "corpora" / "novels" / "pride_and_prejudice.txt").read_text("utf-8-sig")
    return spacy_power.analyze([text[: text.index("CHAPTER XI.", 20_000)]])


@pytest.fixture(scope="session")
def novel(novel_study, exported):
    return exported(novel_study, by="position")
