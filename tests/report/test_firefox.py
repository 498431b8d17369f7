"""What differs between browsers: the layout of formulas, the history and the pointer. Playwright needs its own
build of Firefox, so Mozilla's driver runs the stock one."""

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    browser = Marionette(app="fxdesktop", bin=program("firefox"), port=0, headless=True, gecko_log=log)
    browser.start_session()
    yield browser
    browser.cleanup()


@pytest.fixture
def page(firefox, report):
    firefox.set_window_rect(width=1280, height=500)
    firefox.navigate("about:blank")
    firefox.navigate((report / "index.html").as_uri())
    return firefox


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def shown(page, kind):
    return [each.get_attribute("id") for each in page.find_elements(By.CSS_SELECTOR, f"{kind}:not([hidden])")]


def test_a_fraction_is_typeset(page):
    above, below = page.find_elements(By.CSS_SELECTOR, '[id="erratum:demo.log"] .witness mfrac > *')[:2]
    assert above.rect["y"] + above.rect["height"] <= below.rect["y"]


def test_a_place_is_found_however_it_is_spelt(page):
    find(page, "#search").send_keys("Thm 5.2")
    Wait(page).until(lambda _: shown(page, ".result") == ["result:book:Theorem-5.2"])
    assert shown(page, ".erratum") == ["erratum:book.shared"]


def test_back_returns_to_the_same_place_and_filters(page):
    def view():
        return round(page.execute_script("return window.scrollY")), find(page, "#search").get_property("value")

    find(page, "#search").send_keys("refuted")
    link = find(page, '[id="erratum:demo.log"] a[href="#demo.log.corrected"]')
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", [link])
    before = view()
    link.click()
    Wait(page).until(lambda _: view()[0] != before[0])
    page.go_back()
    Wait(page).until(lambda _: view() == before)
    assert before[0] > 0 and before[1] == "refuted"


def test_a_box_is_pinned_and_says_what_it_rests_on(page):
    find(page, '[id="graph:demo"] [data-claim="demo.sandwich"] text').click()
    assert find(page, '[id="graph:demo"] .trace p').text == "Lemma 2 rests on Lemma 1."


def test_no_formula_is_cut_off_on_a_phone(page):
    page.set_window_rect(width=500, height=800)  # Firefox has no narrower window.
    find(page, "#expand").click()
    cut = """document.documentElement.style.width = "390px";
        return [...document.querySelectorAll("div.formula")].map(each => each.scrollWidth > each.clientWidth + 1)"""
    assert set(page.execute_script(cut)) == {False}
