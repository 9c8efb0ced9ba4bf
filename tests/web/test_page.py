"""The whole job, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import urdutc
from tests.desk.support import as_csv, stories_csv
from tests.support import COMMERCE, ENGLISH, ROOT, SAMPLE, SPORTS, invented, run
from tests.web.browsing import add_section, bring_in, choose_model, file

DOCUMENTS = invented(15, words=12)
MARKUP = "<img src=x onerror=alert(1)>"


def test_sort_correct_teach_restart_and_take_away(page, server, tmp_path):
    bring_in(page, server, file("a.csv", stories_csv(DOCUMENTS)))
    assert "token" not in page.url
    expect(page.locator("#range")).to_contain_text("1–50 of 60")
    expect(page.locator("#story-body mark.for").first).to_be_visible()
    add_section(page, "کھیل")
    add_section(page, "Rest")
    for document in DOCUMENTS[:20]:
        page.keyboard.press("1" if document.label == "sports" else "2")
    page.keyboard.press("1")
    page.keyboard.press("u")
    expect(page.locator("#range")).to_contain_text("20 checked")
    page.click("#teach")
    expect(page.locator("#dialog .lost")).to_contain_text("commerce, entertainment, other, politics, sports")
    page.click("#dialog .primary")
    page.click("#lesson-details")
    expect(page.locator("#dialog")).to_contain_text("of 20 stories in your 2 sections")
    page.keyboard.press("Escape")
    expect(page.locator("#rows tr").nth(22).locator(".labels")).to_have_text("کھیل")

    server.kill()
    page.locator("#rows tr").nth(30).click()
    page.keyboard.press("2")
    expect(page.locator("#unsaved")).to_contain_text("Not saved")
    expect(page.locator("#rows tr").nth(30)).to_contain_text("Not saved")
    server.start()
    page.click("#retry")
    expect(page.locator("#save-state")).to_have_text("All saved")
    page.reload()
    expect(page.locator("#range")).to_contain_text("21 checked")

    page.click("[name='edit Rest']")
    page.fill("#dialog input", "باقی")
    page.keyboard.press("Enter")
    expect(page.locator("#rows tr").nth(30).locator(".labels")).to_have_text("باقی")
    page.click("#export")
    for choice, name in (("text=Download the model file", "m.urdutc"), ("#dialog .primary", "out.xlsx")):
        with page.expect_download() as download:
            page.click(choice)
        download.value.save_as(tmp_path / name)
    assert urdutc.load(tmp_path / "m.urdutc").predict([COMMERCE])[0].label == "باقی"
    assert "60 documents: باقی" in run("train", tmp_path / "out.xlsx", "-o", tmp_path / "again").stderr

    choose_model(page, "topics")
    expect(page.locator("#rows tr").nth(22).locator(".labels")).to_contain_text("sport")
    expect(page.locator("#rows tr").nth(30).locator(".labels")).to_have_text("باقی")
    expect(page.locator("#sidebar")).to_contain_text("موسم")
    page.click("#more summary")
    page.click("#delete")
    page.click("#dialog .primary")
    expect(page.locator("#empty")).to_be_visible()


def test_teaching_shows_what_moved_measures_it_and_can_be_taken_back(page, server):
    bring_in(page, server, file("a.csv", stories_csv(DOCUMENTS)))
    add_section(page, "Cricket")
    for row in (2, 6, 10, 14):
        page.locator("#rows tr").nth(row).click()
        page.keyboard.press("1")
    page.click("#teach")
    expect(page.locator("[value=build]")).to_be_checked()
    expect(page.locator("#dialog .lost")).to_have_count(0)
    page.click("#dialog .primary")
    expect(page.locator("#lesson")).to_contain_text("Check 20 for Cricket")
    page.click("#lesson [name='move sports Cricket']")
    expect(page.locator("#rows .labels").first).to_have_text("Cricketwas sports")

    page.click("text=Check the sample")
    expect(page.locator("#range")).to_contain_text("of 30")
    page.check("#pick-all")
    page.click("#accept")
    expect(page.locator("#lesson")).to_contain_text("Of 30 randomly chosen stories, the new model got 30 right")
    page.click("#go-back")
    expect(page.locator("#lesson")).to_be_hidden()
    expect(page.locator("#model")).to_have_text("Model: news")
    expect(page.locator("#range")).to_contain_text("of 60")
    page.click("#more summary")
    page.click("#audit")
    expect(page.locator("#about-list")).to_contain_text(re.compile("most likely mistake|No label looks wrong"))


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_teaching_that_was_interrupted_says_so(page, server, is_reloaded):
    bring_in(page, server, file("a.csv", stories_csv(DOCUMENTS)))
    page.keyboard.press("1")
    page.route("**/jobs/*", lambda route: route.abort())  # so that the page can't see it finish before the kill
    page.click("#teach")
    page.click("#dialog .primary")
    expect(page.locator("#jobs")).to_contain_text("Waiting for urdutc serve")
    server.kill()
    server.start()
    if is_reloaded:
        page.reload()
    page.unroute("**/jobs/*")
    expect(page.locator("#error")).to_contain_text("Teaching was interrupted")
    expect(page.locator("#offline")).to_be_hidden()


def test_tags_and_places_are_shown_filtered_and_downloaded(page, server, tmp_path):
    rows = as_csv(["id", "text"], [1, f"کراچی میں {SPORTS}"], [2, COMMERCE], [3, "آج کا دن"])
    bring_in(page, server, file("a.csv", rows), model="topics")
    expect(page.locator("#rows .tag-line").first).to_have_text("cricket · pakistan")
    page.select_option("#checked", "0.9")
    expect(page.locator("#rows .id")).to_have_text(["3"])
    page.select_option("#checked", "")
    page.click("#story-tags [name='tag cricket']")
    expect(page.locator("#rows .id")).to_have_text(["1"])
    expect(page.locator("#tag")).to_have_value("cricket")
    page.click("#export")
    with page.expect_download() as download:
        page.click("#dialog .primary")
    download.value.save_as(tmp_path / "out.xlsx")
    assert [d.meta["tags"] for d in urdutc.read_corpus(tmp_path / "out.xlsx")] == ['["cricket"]']


def test_search_many_at_once_and_a_second_tab(page, server):
    bring_in(page, server, file("a.csv", as_csv(["id", "text"], [1, SPORTS], [2, COMMERCE], [3, f"آج {SPORTS}"])))
    other = page.context.new_page()
    other.goto(server.url)
    page.fill("#search", "كركٹ")
    expect(page.locator("#rows .id")).to_have_text(["1", "3"])
    page.check("#pick-all")
    page.click("[name='give other']")
    expect(other.locator("#rows .labels")).to_have_text(["other", "commerce", "other"])
    expect(other.locator("#undo")).to_be_disabled()
    page.click("#undo")
    expect(other.locator("#rows .labels")).to_have_text(["sports", "commerce", "sports"])


def test_text_stays_text_in_words_that_a_reader_knows(page, server):
    rows = as_csv(["id", "text"], [MARKUP, f"{SPORTS} <b onclick=x>"], [2, ENGLISH], [3, "???? ?? ???"])
    bring_in(page, server, file(f"{MARKUP}.csv", rows))
    add_section(page, MARKUP)
    page.keyboard.press("1")
    expect(page.locator("#rows .labels")).to_have_text([MARKUP, "Not Urdu", "Couldn't be read"])
    expect(page.locator("#story-body .article")).to_have_text(ENGLISH)
    expect(page.locator("#story-body .article")).to_have_css("direction", "ltr")
    page.keyboard.press("j")
    expect(page.locator("#story-body")).to_contain_text("line 4: it has no Urdu left")
    assert not re.search("not_urdu|unreadable", page.inner_text("body"))


def test_a_second_drop_waits_and_a_fixed_file_can_be_chosen_again(page, server, tmp_path):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("#empty")).to_be_visible()
    page.evaluate(
        """texts => texts.forEach((text, place) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], `${place}.txt`));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        })""",
        [SPORTS, f"{COMMERCE}\n{SPORTS}"],
    )
    expect(page.locator("#import-waiting")).to_contain_text("Uploads that are waiting: 1.")
    page.click("#import-start")
    page.check("[name='1.txt lines']")
    expect(page.locator("#import-body tr")).to_have_count(3)
    page.click("#import-start")
    expect(page.locator("#batch option")).to_have_text(
        [re.compile(r"1\.txt.*2 stories.*20\d\d"), re.compile(r"0\.txt.*1 story")]
    )

    (tmp_path / "a.csv").write_text(as_csv(["x", "y"], [SPORTS, COMMERCE]), encoding="utf-8")
    page.set_input_files("#file", tmp_path / "a.csv")
    expect(page.locator("#import-body .question")).to_contain_text("Which column has the stories?")
    page.select_option("[name='a.csv text']", "y")
    expect(page.locator("#import-body table")).to_contain_text(COMMERCE)
    page.click("#import-cancel")
    assert page.input_value("#file") == ""
    page.set_input_files("#folder", SAMPLE)
    page.click("#import-start")
    expect(page.locator("#range")).to_contain_text("of 15")


def test_a_dropped_folder_is_read_to_any_depth(page, server):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("#empty")).to_be_visible()
    session, drag = page.context.new_cdp_session(page), {"items": [], "files": [str(SAMPLE)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": drag})
    page.click("#import-start")
    expect(page.locator("#range")).to_contain_text("of 15")
    expect(page.locator("#story-id")).to_have_text("sample/commerce/exports.txt")


def test_the_paste_box_needs_no_token_and_never_shows_a_stale_result(page, server):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(server.url)
    pasted = f"{SPORTS} {MARKUP} {SPORTS}"
    page.fill("#text", pasted)
    page.click("button[type=submit]")
    expect(page.locator("#label")).to_contain_text("sports")
    expect(page.locator("#label")).to_be_in_viewport()
    expect(page.locator("#article")).to_have_text(pasted)
    expect(page.locator("#article")).to_have_css("direction", "rtl")
    assert "کرکٹ" in page.locator("#article mark.for").all_inner_texts()
    page.fill("#text", COMMERCE)
    expect(page.locator("#result")).to_be_hidden()
    page.route("**/api/explain", lambda route: route.fulfill(status=500, body="Internal Server Error"))
    page.click("button[type=submit]")
    expect(page.locator("#error")).to_contain_text("The server failed (error 500)")


def test_a_phone_needs_no_sideways_scrolling(page, server):
    page.set_viewport_size({"width": 360, "height": 700})
    bring_in(page, server, file("a.csv", stories_csv(DOCUMENTS)))
    page.locator("#rows tr").nth(1).click()
    page.click("#accept")
    page.click("#close-story")
    expect(page.locator("#rows tr").nth(1)).to_contain_text("Checked")
    assert (
        page.evaluate("[document.documentElement, document.getElementById('desk')].map(e => e.scrollWidth)")
        == [360] * 2
    )


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_the_colours_have_aa_contrast(theme):
    rules = re.findall(r":root \{(.*?)\}", (ROOT / "resources/page/base.css").read_text(encoding="utf-8"), re.S)[theme]

    def luminance(name):
        digits = re.search(rf"--{name}: #(\w+)", rules)[1]
        channels = [value / 255 for value in bytes.fromhex(digits if len(digits) == 6 else digits * 2)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [
        (ink, ground)
        for ink in ("ink", "muted", "accent", "bad", "doubt")
        for ground in ("page", "card", "sunken", "accent-soft")
    ]
    for pair in [*pairs, ("on-accent", "accent"), ("bad", "bad-soft"), ("doubt", "doubt-soft")]:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5, pair
