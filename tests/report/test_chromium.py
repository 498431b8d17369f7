"""The web page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from theory_checks.report.web import web_page


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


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


def shown(page, kind=".claim"):
    """What the filters leave, whether or not its fold is open."""
    return page.locator(f"{kind}:not([hidden])").evaluate_all("all => all.map(each => each.id)")


def search(page, text):
    page.get_by_label("Search the claims").fill(text)


def test_an_erratum_is_typeset_beside_its_correction(visit):
    erratum = by_id(visit(), "erratum:demo.log")
    printed, corrected = (erratum.locator(side).bounding_box() for side in (".printed", ".corrected"))
    assert printed["y"] == corrected["y"] and printed["x"] + printed["width"] <= corrected["x"] + 1
    above, below = (erratum.locator(".witness mfrac > *").nth(index).bounding_box() for index in (0, 1))
    assert above["y"] < below["y"]
    for words in ("-0.693", "Harmless", "Theorem 3"):
        expect(erratum).to_contain_text(words)


def test_search_and_filters(visit):
    page = visit()
    everything = shown(page)
    search(page, "LEMMA 2")
    assert shown(page) == ["demo.sandwich", "demo.sandwich.lower", "demo.sandwich.upper"]
    expect(page.locator("output")).to_contain_text(f"3 of {len(everything)} claims")
    search(page, "holder")
    expect(by_id(page, "result:demo:Theorem-3")).to_be_visible()
    search(page, "theoreme")
    expect(by_id(page, "demo.théorème")).to_be_visible()
    assert shown(page) == ["demo.théorème"]
    page.get_by_role("button", name="Clear").click()
    assert shown(page) == everything
    page.get_by_label("Verdict", exact=True).select_option("refuted")
    assert shown(page) == ["book.shared", "book.both", "demo.log", "evil.search"]
    page.get_by_label("Paper", exact=True).select_option("demo")
    assert shown(page) == ["demo.log"]
    expect(page.locator(".erratum:visible")).to_have_count(1)
    page.get_by_label("What it relies on").select_option("restored")
    assert shown(page) == []


def test_a_place_is_found_however_it_is_spelt_and_no_other(visit):
    page = visit()
    for text in ("Theorem 5.2", "Thm 5.2", "thm. 5.2", "THEOREM~5.2"):
        search(page, text)
        assert shown(page, ".result") == ["result:book:Theorem-5.2"], text
        assert shown(page, ".erratum") == ["erratum:book.shared"], text
    search(page, "Lemma 5.2")
    assert (shown(page, ".result"), shown(page, ".erratum")) == (["result:book:Lemma-5.2"], ["erratum:book.both"])
    search(page, "Lemma 5.20")
    assert shown(page, ".erratum") == ["erratum:book.both", "erratum:book.shared"]
    search(page, "sec 4")
    assert shown(page) == ["book.wide"]


def test_a_numbered_result_is_one_entry(visit):
    page = visit()
    search(page, "Theorem 5.2")
    expect(page.locator(".result:visible")).to_have_count(1)
    expect(page.locator(".claim:visible")).to_have_count(0)
    row = page.locator(".result:visible")
    expect(row.locator(".assertion mfrac")).to_be_visible()
    for words in ("partial", "checked only: x = 1", "Lemma 5.20", "for $5 or $6."):
        expect(row).to_contain_text(words, use_inner_text=True)
    row.locator("> details > summary").click()
    expect(by_id(page, "book.main.first")).to_be_visible()


def test_back_returns_to_the_same_place_and_filters(visit):
    page = visit(viewport={"width": 1280, "height": 400})
    page.get_by_label("Verdict", exact=True).select_option("refuted")
    search(page, "e")
    link = by_id(page, "erratum:demo.log").get_by_role("link", name="demo.log.corrected")
    link.scroll_into_view_if_needed()
    before = page.evaluate("scrollY"), shown(page), link.bounding_box()
    link.click()
    expect(by_id(page, "demo.log.corrected").locator(".statement")).to_be_in_viewport()
    expect(page.get_by_label("Search the claims")).to_have_value("")
    page.go_back()
    expect(page.get_by_label("Search the claims")).to_have_value("e")
    assert before[0] > 0 and (page.evaluate("scrollY"), shown(page), link.bounding_box()) == before
    page.go_forward()
    expect(by_id(page, "demo.log.corrected").locator(".statement")).to_be_in_viewport()


def test_a_trace_outlasts_scrolling(visit):
    page = visit(viewport={"width": 1280, "height": 400})
    graph = by_id(page, "graph:demo")
    expect(graph.locator("text.place")).to_have_text(["Lemma 1", "Lemma 2", "Theorem 3"])
    graph.locator('[data-claim="demo.sandwich"]').hover()
    page.evaluate("scrollBy(0, 300)")
    page.mouse.move(5, 200)
    expect(graph.locator("path.lit")).to_have_count(2)


def test_a_box_is_pinned_and_says_what_it_rests_on(visit):
    page = visit(has_touch=True)
    graph = by_id(page, "graph:demo")
    graph.locator('[data-claim="demo.sandwich"]').click()
    expect(graph.locator(".trace p")).to_have_text("Lemma 2 rests on Lemma 1.")
    graph.locator('[data-claim="demo.théorème"]').tap()
    graph.locator('[data-claim="demo.log"]').hover()
    expect(graph.locator(".trace p")).to_have_text("Theorem 3 rests on Lemma 2; Lemma 1.")
    graph.locator(".trace").get_by_role("link", name="Lemma 1").click()
    expect(by_id(page, "result:demo:Lemma-1")).to_be_in_viewport()
    page.go_back()
    expect(graph.locator(".pinned")).to_be_in_viewport()
    graph.get_by_role("button", name="Unpin").click()
    expect(graph.locator(".lit")).to_have_count(0)


def test_no_formula_is_cut_off_on_a_phone_or_on_a4(visit):
    page = visit(viewport={"width": 390, "height": 800})
    page.get_by_role("button", name="Expand all").click()
    expect(page.locator("details:not([open])")).to_have_count(0)
    assert by_id(page, "book.wide").locator(".statement msqrt").count() == 27
    wide = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"
    for media, width in ("screen", 390), ("print", 718):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("div.formula").evaluate_all(wide) == [], media
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_printout_says_that_it_is_filtered_and_has_no_tiny_graph(visit):
    page = visit()
    page.emulate_media(media="print")
    expect(page.locator(".graph:visible, #filtered:visible")).to_have_count(0)
    expect(by_id(page, "graph:demo").get_by_text("Theorem 3 uses Lemma 2.")).to_be_visible()
    page.emulate_media(media="screen")
    search(page, "Lemma 2")
    page.emulate_media(media="print")
    expect(page.get_by_text("It is filtered by “Lemma 2”")).to_be_visible()


def test_every_link_leads_somewhere(visit):
    page = visit("#demo.log")
    expect(by_id(page, "demo.log").locator(".plot .ring").first).to_be_visible()
    names = page.locator("[id]").evaluate_all("all => all.map(each => '#' + each.id)")
    assert len(set(names)) == len(names)
    assert set(page.locator("a").evaluate_all("all => all.map(each => each.getAttribute('href'))")) <= set(names)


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


def test_the_script_puts_back_all_that_the_file_holds_only_once(visit, report, document, tmp_path, monkeypatch):
    written = (report / "index.html").read_text(encoding="utf-8")
    assert "See the same formula" in written and "See the same plot" in written and " title>" in written
    monkeypatch.setattr("theory_checks.report.web.without_repeats", str)
    (tmp_path / "index.html").write_text(web_page(document), encoding="utf-8")
    short, whole = (visit(path=folder / "index.html").inner_html("main") for folder in (report, tmp_path))
    assert re.sub(r' id="copy:\d+"', "", short) == whole


def test_hostile_text_stays_text(visit, document, hostile, tmp_path):
    # A claim module cannot declare such an id or statement, but an edited results.json can hold them.
    document = json.loads(json.dumps(document).replace("evil.search", json.dumps(f"evil.{hostile}")[1:-1]))
    latex = r"\text{<img src=x>} \href{https://example.invalid}{x}"
    _, first, second = (row for row in document["claims"] if row["paper"] == "evil" and row["kind"] == "relation")
    first |= {"statement": hostile, "latex": latex, "steps": [hostile], "witness": {hostile: hostile}}
    second |= {"latex": r"\text{<img src=x>}", "definitions": [hostile], "values": {hostile: hostile}}
    (tmp_path / "index.html").write_text(web_page(document), encoding="utf-8")
    page = visit(path=tmp_path / "index.html")
    assert page.locator("img, [onerror], [href^=http]").count() == 0
    assert page.locator("script").count() == 1
    for place in ("h2", ".result h4", ".errata td", ".causes", ".erratum h5", ".formula", ".graph title", ".plot text"):
        assert any(hostile in text for text in page.locator(place).all_text_contents()), place
