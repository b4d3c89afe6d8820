import shutil

import pytest

pytestmark = pytest.mark.slow

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)> $x$ 😀"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Open a study's report, and fail on any script error or request for another file."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.endswith("report.html") or faults.append(request.url))

    def show(study, by=None):
        study.export(tmp_path, by)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert not faults


def test_a_reader_sorts_searches_and_reaches_the_sentences(news, show):
    page = show(news, by="outlet")
    names = page.locator("#entities tbody .name")
    assert names.all_inner_texts() == ["mayor", "police", "migrants"]
    page.click("#entities th >> text='Power'")
    assert names.all_inner_texts() == ["migrants", "police", "mayor"]
    page.fill("#search", "POL")
    assert names.all_inner_texts() == ["police"]
    assert "More power for officers where outlet is Post than where it is Voice" in page.inner_text("#by")
    assert "Where outlet is Voice: more power for newcomers than for officers" in page.inner_text("#by")
    assert all(pair in page.inner_text("#pairs") for pair in ("officers over newcomers", "mayor over migrants"))

    page.click("#entities .score[data-measure=power]")
    quote = page.locator("#panel blockquote").first
    assert [quote.locator(tag).inner_text() for tag in ("mark", "strong")] == ["police", "arrest"]
    page.click("#panel >> text='Agency'")
    assert "run" in page.inner_text("#panel")
    page.keyboard.press("Escape")
    assert page.is_hidden("#panel")
    page.click("#dimensions >> text='Agency'")
    assert "agency for officers" in page.inner_text("#groups")


def test_markup_stays_text(make, show):
    study = make({HOSTILE: [(HOSTILE, "help", "Bob")]}, {HOSTILE: ["Bob"]}, columns={"outlet": ("text", [HOSTILE])})
    page = show(study.filter(f"outlet == {HOSTILE!r}"), by="outlet")
    page.click("#entities .score")
    assert page.locator("#panel mark").first.inner_text() == HOSTILE
    assert all(HOSTILE in page.inner_text(part) for part in ("header", "#groups", "#by", "#entities", "#methods"))
    assert (page.title(), page.locator("img").count()) == ("Power and agency", 0)
