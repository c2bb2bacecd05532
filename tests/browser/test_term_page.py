"""The term's page in a browser: its filter, on a phone, in print, and to axe."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from course_lib.grading.reporting.term.summary import WorkSummary
from tests.grading.sample_class import ALARM
from tests.grading.term_marks import page_of_term, scored, term_with

SLIP = scored(20, mistakes={"forgot the root": 1}, link="feedback/ada/hw1/hw1.html", late=True)
MARKS = {
    "ada": [SLIP] * 12,
    "bob": [*[90] * 10, scored(60, "stale"), WorkSummary("", "held")],
    "cy": [None] * 12,
    ALARM: [100] * 12,
}
SECTIONS = {"ada": ("Monday",), "bob": ("Monday", "Tuesday"), ALARM: ("Tuesday", ALARM, *"abcd")}


@pytest.fixture
def page(browser, tmp_path):
    (tmp_path / "term.html").write_text(page_of_term(term_with(MARKS, SECTIONS)), encoding="utf-8")
    with browser.new_context(viewport={"width": 340, "height": 800}) as context:
        page = context.new_page()
        page.goto((tmp_path / "term.html").as_uri())
        yield page


def shown(page):
    return " ".join(page.locator("main").inner_text().split())


def test_the_filter_changes_the_rows_and_the_summaries(page):
    assert "Students 4 Falling behind 2" in shown(page)
    assert "1 of 4 forgot the root" in shown(page)
    page.get_by_text("Section:").click()
    page.get_by_label("Monday").check()
    assert "Students in Monday 2 Falling behind 1" in shown(page)
    assert "1 of 2 forgot the root" in shown(page)
    expect(page.locator("tr:visible", has_text="Median")).to_have_text(re.compile("^Median5555"))
    page.keyboard.press("ArrowRight")
    assert "Students in Tuesday 2 Falling behind 0" in shown(page)
    assert "forgot the root" not in shown(page)
    assert page.locator(".repeats tbody tr:visible").count() == 0
    rows = page.locator(".assignments tr:not(.total) th[scope=row]:visible")
    assert rows.all_text_contents() == [ALARM, "bob"]


def test_a_name_and_a_mark_each_have_one_link_also_in_jupyterlab(page):
    def addresses():
        links = page.locator(".assignments tr", has_text="ada").get_by_role("link").all()
        return [link.get_attribute("href") for link in links]

    assert addresses() == [f"../{SLIP.link}"] * 13
    page.evaluate("document.head.append(document.createElement('base'))")
    assert addresses() == [f"../../view/{SLIP.link}"] * 13


def test_it_is_accessible_and_fits_a_phone_and_a_sheet_of_paper(page):
    for fold in page.locator("summary:visible").all():
        fold.press("Enter")
    assert page.evaluate("window.alarm") is None
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert Axe().run(page).response["violations"] == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 960, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 960
