"""The address holds the whole view."""

import random

import pandas as pd
import pytest

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

# What changes the view. The tools only save, copy or print it.
CONTROLS = ":is(a[href^='#'], button, summary[data-key]):not(.tools *, .copy)"
CLICK = """([selector, share]) => {
    const within = document.querySelector(share < 0.7 && !panel.hidden ? "#panel" : "body");
    const found = [...within.querySelectorAll(selector)].filter((node) => node.checkVisibility());
    const node = found[Math.floor(((share * 1000) % 1) * found.length)];
    node.focus();
    node.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
}"""
VIEW = "() => [document.querySelector('main').innerText, panel.hidden || panel.innerText, document.body.dataset.theme]"
IN_SIGHT = """(selector) => { const { top } = document.querySelector(selector).getBoundingClientRect();
    return top >= 0 && top < innerHeight; }"""


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("report", ["articles", "novel"])
def test_after_any_clicks_a_fresh_page_shows_the_same_view(request, show, report, seed):
    folder, draw = request.getfixturevalue(report), random.Random(seed)
    page, addresses = show(folder), set()
    for _ in range(3):
        for _ in range(7):
            page.evaluate(CLICK, [CONTROLS, draw.random()])
            addresses.add(page.evaluate("location.hash"))
        before, address = page.evaluate(VIEW), page.evaluate("location.hash")
        assert show(folder, address[1:]).evaluate(VIEW) == before, address
    assert len(addresses) > 8


def test_each_click_is_one_step_back(articles, show):
    page = show(articles)
    page.click("#contents >> text=Groups")
    page.click("#groups tbody th a")
    page.locator("#panel [data-list='panel:entity'] .name").first.click()
    assert "%26" not in page.url
    page.go_back()
    expect(page.locator("#panel")).to_contain_text("Who is in it")
    page.go_back()
    expect(page.locator("#panel")).to_be_hidden()


def test_a_link_lands_on_the_verb_that_was_opened(novel, show):
    page = show(novel)
    page.click("#entities tbody th a")
    last = page.locator("#panel details:not([open]) summary").last
    opened = f'#panel [data-key="{last.get_attribute("data-key")}"]'
    last.click()
    page = show(novel, page.evaluate("location.hash")[1:])
    assert page.locator("#panel details[open]").count() == 2
    assert page.evaluate(IN_SIGHT, opened)


@pytest.mark.parametrize("view", ["group=pirates", "group=police&doc=pirates", "group=police&along=date&cell=pirates"])
def test_a_link_to_what_is_not_there_says_so(articles, show, view):
    assert "“pirates”, which is not in this report" in show(articles, view).inner_text("#panel")


@pytest.mark.parametrize("width", [1300, 360])
def test_a_mark_in_the_chart_opens_its_own_person(novel, show, width):
    page = show(novel, width=width)
    for number in range(0, page.locator("#change .point").count(), 3):
        mark = page.locator("#change .point").nth(number)
        mark.scroll_into_view_if_needed()
        box, label = mark.bounding_box(), mark.text_content()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert label.startswith(page.inner_text("#panel h2 bdi"))
        page.keyboard.press("Escape")


def test_a_person_in_doubt_is_marked(novel, novel_study, show):
    doubted = pd.unique(novel_study.doubts()["entity"])
    page = show(novel, f"entity={doubted[0]}")
    expect(page.locator("#panel")).to_contain_text("spacy-power reassign")
    assert page.locator("#entities .doubt").count()
