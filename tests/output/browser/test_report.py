import csv
import re
from io import StringIO
from itertools import combinations
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from spacy_power.output.report.page import MAX_BYTES

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)> $x$ 😀\x1b"
POWER = "power_in_context"


def signed(number):
    return f"{number:+.2f}".replace("-", "−").replace("−0.00", "0.00").replace("+0.00", "0.00")


def table(folder, name):
    return pd.read_csv(folder / name, dtype={"doc_id": str}, keep_default_na=False, na_values="")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def press(page, within, name):
    page.locator(within).get_by_role("button", name=name, exact=True).first.click()


def test_every_comparison_is_stated_first(articles, show):
    page, tests = show(articles), table(articles, "comparisons.csv")
    assert page.locator("section:visible").first.get_attribute("id") == "findings"
    for dimension in (POWER, "power"):
        cards = texts(page, "#findings .findings > li")
        for test in tests[tests["dimension"] == dimension].itertuples():
            [card] = [card for card in cards if test.a in card and test.b in card]
            assert re.search("Too little data" if np.isnan(test.p) else f"Gap .?{abs(test.difference):.2f}", card)
        assert len(cards) == 3
        press(page, "nav", "Verb labels")
    assert tests["p"].isna().any()
    assert re.search(r"too few (events|documents) \(\d+ of the \d+ needed\)", page.inner_text("#findings"))
    assert "verbs, nouns and states" in page.inner_text("header")


def test_a_group_shows_who_is_behind_it(articles, show):
    page = show(articles)
    row = table(articles, "group_scores.csv").set_index("entity").loc["police"]
    numbers = [signed(row[POWER]), f"{signed(row[f'{POWER}_low'])} to {signed(row[f'{POWER}_high'])}"]
    assert texts(page, "#groups tbody tr:first-child td")[1:4] == [*numbers, str(row[f"n_{POWER}"])]
    page.click("#groups tbody th a")
    members = table(articles, "members.csv").query("group == 'police'")
    shares = members.groupby("entity")["share"].sum()
    first = page.locator("#panel [data-list='panel:entity'] li").first
    assert first.locator(".name").inner_text() == shares.idxmax()
    assert first.locator(".figures").inner_text().startswith(f"{shares.max():.0%}")
    assert first.locator("blockquote p").text_content() in {" ".join(each.split()) for each in members["sentence"]}
    first.locator(".name").click()
    expect(page.locator("#panel")).to_contain_text("Why they are in the group")
    page.go_back()
    page.locator("#panel [data-list='panel:doc'] .name").first.click()
    expect(page.locator("#panel .headline")).to_contain_text("in 1 document")
    assert page.get_attribute("#panel .part a", "href") in set(members["doc_id"])
    assert re.search(r"2019-\d\d-\d\d", page.locator("#panel .source").first.inner_text())


def test_a_sentence_opens_into_its_passage(novel, show):
    events = table(novel, "events.csv")
    said = events[events["speaker"].eq(events["entity"]) & events["mention"].eq("I") & events[POWER].gt(0.3)]
    event = said[said["entity"].str.contains("Bennet")].iloc[0]
    page = show(novel, f"entity={event.entity}&verb=up {event.predicate} {event.role}")
    while (more := page.locator("#panel details[open] .more")).count():
        more.click()
    quote = page.locator("#panel blockquote", has=page.locator("mark", has_text=re.compile("^I$"))).first
    assert quote.locator("mark + .who").inner_text() == event.entity
    assert re.search(f"said by {event.entity}.*(?i:chapter)", quote.locator(".source").inner_text())
    sentence = quote.locator("p").inner_text()
    quote.get_by_role("button").click()
    assert len(quote.locator("p").inner_text()) > len(sentence) + 300
    page.reload()
    expect(page.locator("#panel blockquote.open .around", has_text=re.compile(r"\w")).first).to_be_visible()


def test_change_and_relations(novel, articles, show):
    page = show(novel)
    assert len(texts(page, "#change tbody tr")) == 10
    assert texts(page, "#change tbody th")[:2] == ["0–10%", "10–20%"]
    press(page, "#change", "By chapter")
    assert texts(page, "#change tbody th")[-1] == "CHAPTER X."
    page.locator("#change .point").last.click()
    expect(page.locator("#panel .part")).to_contain_text("Chapter")

    assert show(novel).locator("#pairs figure polygon").count()
    page = show(novel, "score=power")
    assert page.locator("#pairs figure polygon").count()
    for row in page.locator("#pairs tbody tr").all():
        first, second, n = (float(cell.replace("−", "-")) for cell in row.locator("td").all_inner_texts())
        if row.locator(".relation").inner_text() == "over":
            assert (first - second >= 0.09, n >= 5) == (True, True)
        else:
            assert first - second <= 0.255 or n < 5
    page.fill("#pair-search", "darcy")
    pairs = texts(page, "#pairs tbody th")
    assert pairs
    assert all("Darcy" in pair for pair in pairs)
    page = show(novel, f"entity={table(novel, 'pairs.csv')['entity'][0]}")
    assert page.locator("#panel table.pairs tbody tr").count() > 1

    page = show(articles)
    assert "2019 Q1" in texts(page, "#change svg text")
    page.select_option("#change select", index=10)
    expect(page.locator("#change .chip")).to_have_count(4)


def test_rankings_mean_something(articles, novel, show):
    page, entities = show(articles), table(articles, "entities.csv")
    assert not [name for name in texts(page, "#entities tbody th") if "[" in name or "(no name)" in name]
    accented = entities["entity"][entities["entity"].str.contains("[éíáóü]") & ~entities["entity"].str.contains(r"\[")]
    page.fill("#search", accented.iloc[0].translate(str.maketrans("éíáóü", "eiaou")).upper())
    assert accented.iloc[0] in texts(page, "#entities tbody th")
    page.fill("#search", entities["entity"][entities["entity"].str.match(r"we \[")].iloc[0])
    assert re.match(r"“we” \(\w+.*\) in \w", texts(page, "#entities tbody th")[0])

    page, entities = show(novel, "score=power"), table(novel, "entities.csv").set_index("entity")
    press(page, "#entities thead", "Power between people")
    top = entities.loc[texts(page, "#entities tbody th")[0]]
    assert top["n_power_between_people"] >= 20
    shown = [signed(top["power_between_people"]), str(top["n_power_between_people"])]
    assert texts(page, "#entities tbody tr:first-child td")[1:3] == shown
    assert all(int(n) < 40 for n in texts(page, "#entities tr.thin .count"))
    press(page, "#entities thead", "Agency")
    expect(page.locator("#entities caption")).to_have_text("Agency by verb label")


def test_the_address_holds_the_view(articles, show):
    page = show(articles)
    press(page, "nav", "Agency")
    page.fill("#search", "police")
    page.click("#entities tbody th a")
    before = page.inner_text("#panel"), page.inner_text("#entities")
    page = show(articles, page.url.partition("#")[2])
    assert (page.inner_text("#panel"), page.inner_text("#entities")) == before
    press(page, "#panel", "Close")
    page.go_back()
    expect(page.locator("#panel .measure")).to_have_text("Agency in context")


def test_tables_and_charts_can_be_taken_away(rescored, show, saved):
    page = show(rescored, "unnamed=yes")
    ours = pd.read_csv(StringIO(saved("#entities", "CSV").decode("utf-8-sig")), keep_default_na=False, na_values="")
    assert ours.pop("narrowed_to").str.contains("not in_quote").all()
    ours, theirs = (each.set_index("entity").sort_index() for each in (ours, table(rescored, "entities.csv")))
    pd.testing.assert_frame_equal(ours, theirs[ours.columns], check_dtype=False, atol=1e-5)
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    page.locator("#groups .tools button", has_text="Copy").click()
    assert [row[0] for row in csv.reader(StringIO(page.evaluate("copied")), delimiter="\t")][:2] == ["entity", "police"]
    for section in ("#groups", "#change", "#pairs figure"):
        picture = saved(section, "SVG")
        assert "Only events where not in_quote" in " ".join(ElementTree.fromstring(picture).itertext())
        assert b"var(" not in picture
    assert saved("#change", "PNG").startswith(b"\x89PNG")


def test_printing_gives_every_score_and_shows_the_filters(rescored, show):
    page = show(rescored, "search=police")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    dimensions = table(rescored, "comparisons.csv")["dimension"].nunique()
    assert len(set(texts(page, "#groups caption"))) == dimensions > 4
    assert "for “police”" in page.inner_text("#found")
    assert "Only events where not in_quote" in page.inner_text("header")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert texts(page, "#groups caption") == ["Power by verb label"]  # It has a lexicon.


def test_a_lexicons_dimensions_and_failed_documents(rescored, show):
    page = show(rescored, "group=police")
    page.select_option("nav select", "effect")
    effect = table(rescored, "group_scores.csv").set_index("entity")["effect"]["police"]
    expect(page.locator("#panel .headline b")).to_have_text(signed(effect))
    assert "effect" in page.inner_text("#findings .claim")
    page.click("header >> text=1 document")
    expect(page.locator("#left-out")).to_contain_text("broken.txt")


OVERFLOWING = """() => [...document.querySelectorAll("main :is(th, td, p, svg), #panel :is(th, td, p, svg)")]
    .filter((node) => node.checkVisibility() && node.getBoundingClientRect().right > innerWidth).length"""
BROKEN_WORDS = """() => [...document.querySelectorAll("tbody th bdi")].flatMap((name) =>
    [...name.textContent.matchAll(/\\p{L}+/gu)].filter((word) => {
        const range = new Range();
        range.setStart(name.firstChild, word.index);
        range.setEnd(name.firstChild, word.index + word[0].length);
        return new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top)).size > 1;
    }).map(String))"""
LABELS = "() => [...document.querySelectorAll('main svg text')].map((node) => node.getBoundingClientRect().toJSON())"


def test_a_phone(novel, show):
    page = show(novel, "axis=chapter", width=360)
    assert (page.evaluate(OVERFLOWING), page.evaluate(BROKEN_WORDS)) == (0, [])
    for a, b in combinations(page.evaluate(LABELS), 2):
        across, down = (
            min(a[end], b[end]) - max(a[start], b[start]) for start, end in (("x", "right"), ("y", "bottom"))
        )
        assert across <= 0 or down < 5
    page.click("#contents >> text=Everyone")
    assert page.locator("#entities h2").bounding_box()["y"] >= page.locator("nav").bounding_box()["height"]
    page.click("#entities tbody th a")
    assert page.evaluate(OVERFLOWING) == 0


def test_the_keyboard_keeps_its_place(novel, show):
    page = show(novel)
    shown = page.locator("#entities tbody tr").count()
    page.focus("#entities .more")
    page.keyboard.press("Enter")
    name = page.locator("#entities tbody th a").nth(shown)
    expect(name).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Shift+Tab")
    assert page.evaluate("document.querySelector('#panel').contains(document.activeElement)")
    page.keyboard.press("Tab")
    expect(page.locator("#panel .top button").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(name).to_be_focused()


@pytest.mark.parametrize(("view", "width"), [("theme=light&group=police", 1300), ("theme=dark", 360)])
def test_accessibility(articles, show, view, width):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page = show(articles, view, width)
    is_dark = page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
    assert is_dark == ("dark" in view)
    results = axe.run(page)
    assert not results.violations_count, results.generate_report()


def test_a_study_with_no_people_says_so(make, exported, show):
    assert "No people were found" in show(exported(make({"d": []}))).inner_text("header")


def test_users_text_stays_text(make, exported, show, saved):
    clauses = [(HOSTILE, "help", "Bob"), ("محمد", "help", "Bob")]
    study = make({HOSTILE: clauses}, {HOSTILE: ["Bob"]}, columns={"outlet": ("text", [HOSTILE])})
    folder = exported(study.filter(f"outlet == {HOSTILE!r}"), by="outlet")
    page = show(folder, urlencode({"entity": HOSTILE}))
    assert texts(page, "#panel blockquote :is(mark, strong)") == [HOSTILE, "help"]
    assert all(HOSTILE in page.text_content(part) for part in ("#groups", "#by", "#entities"))
    assert (page.title(), page.locator("img").count()) == ("Power and agency", 0)
    assert HOSTILE[:20] in " ".join(ElementTree.fromstring(saved("#groups", "SVG")).itertext())
    page = show(folder, urlencode({"entity": "محمد"}))
    name, count = (page.locator(f"#panel .chip {tag}").last.bounding_box() for tag in ("bdi", ".quiet"))
    assert name["x"] + name["width"] <= count["x"]


@pytest.fixture(scope="session")
def huge(make, exported):
    """A study with more text, in letters too random to compress, than the page has room for."""
    rng = np.random.default_rng(0)
    letters = rng.choice(np.frombuffer(b"abcdefghijklmnopqrstuvwxyz     ", np.uint8), 12_000_000).tobytes().decode()
    clauses = [(f"man{at % 500}", "help", f"a{letters[at * 2000 : (at + 1) * 2000]}z|boy") for at in range(6000)]
    return exported(make({"d": clauses}))


def test_a_report_near_the_size_limit(huge, show):
    assert 0.85 * MAX_BYTES < (huge / "report.html").stat().st_size <= MAX_BYTES < 10**7
    page = show(huge, "search=man499")
    page.click("#entities tbody th a")
    expect(page.locator("#panel mark").first).to_have_text("man499")
    assert "This page quotes the sentences of" in page.inner_text("#left-out")
