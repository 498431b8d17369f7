"""The web page, in a real browser."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from theory_checks.report.web import web_page


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, report):
    """Opens a page. The test then fails on any other request, and on anything in the console."""
    trouble, pages = [], []

    def open_page(fragment="", path=report / "index.html", **options):
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))
        page.on("console", trouble.append)
        page.on("pageerror", trouble.append)
        page.goto(path.as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def by_id(page, name):
    return page.locator(f'[id="{name}"]')


def shown(page):
    return page.locator(".claim:visible").evaluate_all("claims => claims.map(claim => claim.id)")


def test_an_erratum_is_typeset_beside_its_correction(visit):
    erratum = by_id(visit(), "erratum:demo.log")
    printed, corrected = (erratum.locator(side).bounding_box() for side in (".printed", ".corrected"))
    assert printed["y"] == corrected["y"] and printed["x"] + printed["width"] <= corrected["x"] + 1
    above, below = (erratum.locator(".witness mfrac > *").nth(index).bounding_box() for index in (0, 1))
    assert above["y"] < below["y"]
    for words in ("-0.693", "Harmless", "demo.théorème"):
        expect(erratum).to_contain_text(words)


def test_search_and_filters(visit):
    page = visit()
    everything = shown(page)
    search = page.get_by_label("Search the claims")
    search.fill("LEMMA 2")
    assert shown(page) == ["demo.sandwich", "demo.sandwich.lower", "demo.sandwich.upper"]
    expect(page.locator("output")).to_have_text(f"3 of {len(everything)} claims")
    search.fill("holder")
    assert shown(page) == ["demo.théorème"]
    page.get_by_role("button", name="Clear").click()
    assert shown(page) == everything
    page.get_by_label("Verdict", exact=True).select_option("refuted")
    assert shown(page) == ["demo.log", "evil.search"]
    page.get_by_label("Paper", exact=True).select_option("demo")
    assert shown(page) == ["demo.log"]
    expect(page.locator(".erratum:visible")).to_have_count(1)
    page.get_by_label("Inherited status").select_option("restored")
    assert shown(page) == []


def test_a_link_reveals_a_claim_that_a_filter_hides(visit):
    page = visit()
    page.get_by_label("Verdict", exact=True).select_option("refuted")
    by_id(page, "erratum:demo.log").get_by_role("link", name="demo.théorème").click()
    expect(by_id(page, "demo.théorème").locator(".statement")).to_be_in_viewport()


def test_the_graph_traces_and_links(visit):
    page = visit()
    graph = by_id(page, "graph:demo")
    assert graph.locator("svg a").count() == 3
    box = graph.locator('[data-claim="demo.sandwich"]')
    expect(box).to_have_class("proved restored")
    box.hover()
    expect(graph.locator("path.lit")).to_have_count(2)
    for _ in range(2):
        box.click()
        expect(by_id(page, "demo.sandwich").locator(".body")).to_be_in_viewport()
        by_id(page, "demo.sandwich").locator("summary").click()


def test_every_link_leads_somewhere(visit):
    page = visit("#demo.log")
    expect(by_id(page, "demo.log").locator(".plot .ring").first).to_be_visible()
    names = page.locator("[id]").evaluate_all("all => all.map(each => '#' + each.id)")
    assert len(set(names)) == len(names)
    assert set(page.locator("a").evaluate_all("all => all.map(each => each.getAttribute('href'))")) <= set(names)


def test_a_phone_never_scrolls_sideways(visit):
    page = visit(viewport={"width": 320, "height": 640})
    page.get_by_role("button", name="Expand all").click()
    expect(page.locator("details:not([open])")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_dark_mode_prints_dark_on_white(visit):
    page = visit(color_scheme="dark")
    brightness = "name => Number(getComputedStyle(document.body)[name].match(/\\d+/)[0])"
    assert page.evaluate(brightness, "backgroundColor") < 50 < 200 < page.evaluate(brightness, "color")
    page.emulate_media(media="print")
    assert page.evaluate(brightness, "color") < 50 < 200 < page.evaluate(brightness, "backgroundColor")
    expect(page.locator(".toolbar")).to_be_hidden()


def test_it_reads_without_scripts(visit):
    page = visit(java_script_enabled=False)
    expect(page.locator(".toolbar")).to_be_hidden()
    by_id(page, "demo.john").locator("summary").click()
    expect(page.get_by_text("John (1948)")).to_be_visible()


def test_hostile_text_stays_text(visit, document, hostile, tmp_path):
    # A claim module cannot declare such an id or statement, but an edited results.json can hold them.
    document = json.loads(json.dumps(document).replace("evil.search", json.dumps(f"evil.{hostile}")[1:-1]))
    latex = r"\text{<img src=x>} \href{https://example.invalid}{x}"
    first, second = (row for row in document["claims"] if row["paper"] == "evil" and row["kind"] == "relation")
    first |= {"statement": hostile, "latex": latex, "steps": [hostile], "witness": {hostile: hostile}}
    second |= {"latex": r"\text{<img src=x>}", "definitions": [hostile], "values": {hostile: hostile}}
    (tmp_path / "index.html").write_text(web_page(document), encoding="utf-8")
    page = visit(path=tmp_path / "index.html")
    assert page.locator("img, [onerror], [href^=http]").count() == 0
    assert page.locator("script").count() == 1
    for place in (".card h2", ".causes", ".erratum h4", ".formula", ".graph title", ".plot text", "figcaption li"):
        assert any(hostile in text for text in page.locator(place).all_text_contents()), place
