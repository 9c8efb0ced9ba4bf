"""The page shows only what the server confirmed, keeps its place, and never loses a label. In Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.desk.support import Desk, as_csv, stories_csv
from tests.support import COMMERCE, SPORTS, invented
from tests.web.browsing import add_section, bring_in, choose_model, file

DOCUMENTS = invented(30, words=12)
STORIES = file("a.csv", stories_csv(DOCUMENTS))


def labels_in_row(page, number):
    return expect(page.locator("#rows tr").nth(number).locator(".labels"))


def test_back_forward_reload_and_a_bookmark_keep_the_place(page, server):
    bring_in(page, server, STORIES)
    page.click("#next")
    expect(page.locator("#range")).to_contain_text("51–100")
    page.locator("#rows tr").nth(3).click()
    expect(page.locator("#story-id")).to_have_text("d53")
    bookmark = page.url
    page.fill("#search", "ٹیم")
    expect(page.locator("#story-body .hit").first).to_have_text("ٹیم")
    total = re.search(r"of (\d+)", page.inner_text("#range"))[1]
    expect(page.locator("#filters .count").first).to_have_text(total)
    page.click("[name='filter sports    ']")
    expect(page).to_have_url(re.compile("label=sports"))
    page.reload()
    expect(page.locator("#search")).to_have_value("ٹیم")
    expect(page.locator("#filters [aria-pressed=true]")).to_contain_text("sports")
    for story in (None, "d53", "d50", "d0"):
        page.go_back()
        if story:
            expect(page.locator("#story-id")).to_have_text(story)
    page.go_forward()
    expect(page.locator("#range")).to_contain_text("51–100 of 120")
    page.goto(bookmark)
    expect(page.locator("#story-id")).to_have_text("d53")
    page.goto(f"{server.url}/?batch=1&match=x&story=999&key=x")
    expect(page.locator("#story-id")).to_have_text("d0")


def test_the_end_of_an_import_keeps_the_place_in_a_batch_that_is_already_shown(page, server):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("#empty")).to_be_visible()
    page.set_input_files("#file", STORIES)
    expect(page.locator("#import-start")).to_have_text("Import 120 stories")
    page.route("**/jobs/*", lambda route: route.abort())  # so that the page finds the batch before the job's end
    page.click("#import-start")
    page.click("#next")
    expect(page.locator("#story-id")).to_have_text("d50")
    page.unroute("**/jobs/*")
    expect(page.locator("#jobs .notice")).to_have_count(0)
    expect(page.locator("#table")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#story-id")).to_have_text("d50")


def test_a_failed_filter_is_not_shown_as_applied_and_its_error_goes(page, server):
    bring_in(page, server, STORIES)
    page.route("**/batches/1?*", lambda route: route.fulfill(status=500))
    page.select_option("#checked", "true")
    expect(page.locator("#error")).to_contain_text("error 500")
    expect(page.locator("#checked")).to_have_value("")
    assert "checked" not in page.url
    page.unroute("**/batches/1?*")
    expect(page.locator("#error")).to_be_hidden()


def test_undo_names_and_shows_its_step_and_can_be_redone(page, server):
    bring_in(page, server, STORIES)
    page.click("#last")
    expect(page.locator("#range")).to_contain_text("101–120")
    page.check("#pick-all")
    page.click("#accept")
    page.click("#first")
    add_section(page, "Own")
    page.keyboard.press("u")
    expect(page.locator("#undone")).to_contain_text("Undone: adding the section Own.")
    page.keyboard.press("u")
    expect(page.locator("#undone")).to_contain_text("Undone: accepting 20 of the stories.")
    expect(page.locator("#range")).to_have_text("1–20 of 20 · 0 checked")
    page.reload()
    page.click("#redo")
    expect(page.locator("#range")).to_contain_text("20 checked")


def test_unsaved_labels_are_separate_steps_follow_a_rename_and_overwrite_nothing(page, server):
    bring_in(page, server, STORIES)
    add_section(page, "Own")
    page.route("**/labels", lambda route: route.abort())
    for _ in range(4):
        page.keyboard.press("1")
    expect(page.locator("#unsaved")).to_contain_text("4 of the stories")
    page.click("#teach")
    expect(page.locator("#dialog")).to_contain_text("not saved: 4")
    page.keyboard.press("Escape")
    server.desk.post("/batches/1/labels", json={"labels": {"1": ["other"]}})
    server.desk.post("/sections", json={"old_name": "Own", "name": "Mine"})
    page.unroute("**/labels")
    page.click("#retry")
    expect(page.locator("#conflicts")).to_contain_text("For story d1, the other tab chose other")
    labels_in_row(page, 1).to_have_text("other")
    labels_in_row(page, 3).to_have_text("Mine")
    page.click("#undo")
    expect(page.locator("#range")).to_contain_text("3 checked")
    page.click("#keep-mine")
    labels_in_row(page, 1).to_have_text("Mine")
    expect(page.locator("#save-state")).to_have_text("All saved")


def test_a_merge_and_a_deletion_ask_first(page, server):
    bring_in(page, server, STORIES)
    page.fill("#find-label", "Games")
    page.click("#picker .create")
    page.keyboard.press("Enter")
    labels_in_row(page, 0).to_have_text("Games")
    page.click("[name='edit Games']")
    page.click("#dialog [name=delete]")
    expect(page.locator("#dialog")).to_contain_text("1 of the checked stories would lose this label")
    page.keyboard.press("Enter")  # the focus is on Cancel
    page.click("[name='edit Games']")
    page.fill("#dialog input", "Sports")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog h2")).to_have_text("Merge Games into sports?")
    page.click("#dialog .primary")
    labels_in_row(page, 0).to_have_text("sports")


def test_a_new_model_leaves_the_open_story_and_refreshes_the_selection(page, server):
    bring_in(page, server, STORIES)
    page.check("[name='pick 2']")
    page.click("#next")
    expect(page.locator("#range")).to_contain_text("51–100")
    page.click("#model")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#dialog [value=topics]")).to_be_checked()
    assert server.desk.get("/batches/1").json()["model"] == "news"
    page.keyboard.press("Enter")
    expect(page.locator("#model")).to_have_text("Model: topics")
    page.click("#accept")
    expect(page.locator("#save-state")).to_have_text("All saved")
    assert server.desk.get("/batches/1?checked=true").json()["stories"][0]["labels"] == ["sport"]

    page.click("[name='filter sport    ']")
    expect(page.locator("#filters [aria-pressed=true]")).to_contain_text("sport")
    page.locator("#rows tr").nth(3).click()
    story = page.inner_text("#story-id")
    choose_model(page, "news")
    expect(page.locator("#range")).to_contain_text("1–1 of 1")
    expect(page.locator("#story-id")).to_have_text(story)


def test_the_keys_work_after_a_dialog_or_a_filter_and_with_an_urdu_layout(page, server):
    bring_in(page, server, STORIES)
    page.keyboard.press("1")
    page.focus("#teach")
    page.keyboard.press("Enter")
    page.click("#dialog .primary")
    expect(page.locator("#lesson")).to_be_visible()
    for checked, control in enumerate(["#teach", "#doubtful", "#checked"], 2):
        page.focus(control)
        page.keyboard.press("j")
        page.keyboard.press("Enter")
        expect(page.locator("#range")).to_contain_text(f"{checked} checked")
    page.dispatch_event("#rows-box", "keydown", {"key": "ا", "code": "KeyA", "bubbles": True})
    page.dispatch_event("#rows-box", "keydown", {"key": "ا", "code": "KeyA", "bubbles": True, "repeat": True})
    expect(page.locator("#save-state")).to_have_text("All saved")
    expect(page.locator("#range")).to_contain_text("5 checked")
    add_section(page, "other news")
    page.fill("#find-label", "other")
    expect(page.locator("#picker button").first).to_have_attribute("name", "give other")

    page.click("#model")
    page.click("[name='delete 1']")
    page.click("#dialog .primary")
    expect(page.locator("#model")).to_have_text("Model: news")


def test_a_wrong_token_does_not_replace_a_good_one_and_a_good_one_reaches_other_tabs(page, server):
    page.goto(server.url)
    other = page.context.new_page()
    bring_in(other, server, STORIES)
    expect(page.locator("#desk")).to_be_visible()
    page.goto(f"{server.url}/?token=0123")
    expect(page.locator("#error")).to_contain_text("wrong or out of date")
    expect(page.locator("#desk")).to_be_visible()


def test_import_waits_for_every_answer_and_a_hopeless_file_holds_up_nothing(page, server):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("#empty")).to_be_visible()
    page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG" + bytes(99)})
    expect(page.locator("#import-status")).to_have_text("There is nothing to import.")
    doubtful = file("c.csv", as_csv(["x", "y"], [SPORTS, COMMERCE]))
    page.set_input_files("#file", [STORIES, file("b.csv", as_csv(["text"], *[[SPORTS]] * 5)), doubtful])
    expect(page.locator(".question")).to_be_in_viewport()
    expect(page.locator("#import-start")).to_be_disabled()
    page.select_option("[name='c.csv text']", "y")
    expect(page.locator("#import-body .size")).to_have_text(["120 stories", "5 stories", "1 story"])
    page.press("#import-name", "Enter")
    expect(page.locator("#range")).to_contain_text("of 126")


def test_an_export_is_recognized_an_empty_one_is_refused_and_a_backup_opens(page, server, tmp_path):
    def download(name):
        with page.expect_download() as started:
            page.click("#dialog .primary")
        started.value.save_as(tmp_path / name)
        return tmp_path / name

    bring_in(page, server, STORIES)
    page.click("#export")
    page.check("[name='checked only']")
    page.click("#dialog .primary")
    expect(page.locator("#dialog")).to_contain_text("the file would be empty")
    page.route("**/models/news/file", lambda route: route.fulfill(status=500))
    page.click("text=Download the model file")
    expect(page.locator("#dialog")).to_contain_text("error 500")
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    page.click("#export")
    page.set_input_files("#file", download("out.xlsx"))
    expect(page.locator(".returned")).to_contain_text("Checked: 1. Edited in the file: 0. Labelled by the model: 119.")
    expect(page.locator("#import-start")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("batch=2"))
    expect(page.locator("#range")).to_contain_text("1 checked")
    page.click("#more summary")
    page.click("#backup")
    restored = Desk(download("restored/workspace.sqlite").parent)
    assert restored.ids(2, checked=True) == ["d0"]
    restored.workspace.close()


def test_a_damaged_workspace_says_so_and_saves_nothing(page, server, tmp_path):
    bring_in(page, server, STORIES)
    server.process.terminate()
    server.process.wait()
    workspace = Desk(tmp_path / "workspace").workspace
    [(root,)] = workspace.store.rows("SELECT rootpage FROM sqlite_master WHERE name = 'former_names'")
    workspace.close()
    with (tmp_path / "workspace/workspace.sqlite").open("r+b") as damaged:
        damaged.seek((root - 1) * 4096)
        damaged.write(bytes(4096))
    server.start()
    page.reload()
    expect(page.locator("#offline")).to_contain_text("The workspace is damaged")
    page.keyboard.press("1")
    expect(page.locator("#unsaved")).to_contain_text("The workspace is damaged")


def test_the_whole_page_can_be_in_urdu(page, server):
    bring_in(
        page, server, file("a.csv", as_csv(["id", "text"], [1, SPORTS], [2, "yeh match acha tha aur hum jeet gaye"]))
    )
    page.click("#language")
    page.reload()
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.locator("#story-body .article")).to_be_visible()
    assert page.locator("#sidebar").bounding_box()["x"] > page.locator("#story").bounding_box()["x"]
    labels = {"sports", "commerce", "politics", "entertainment", "other", "news", "csv", "urdutc", "English"}
    in_english = page.locator("#tag, #place, #rows .headline").all_inner_texts()
    assert set(re.findall("[A-Za-z]{3,}", page.inner_text("body"))) <= labels | set(
        re.findall("[a-z]+", " ".join(in_english))
    )
    add_section(page, "کھیل کود")
    page.click("#new-section")
    page.fill("#dialog input", "کھیل کود")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog .problem")).to_contain_text("کوئی اور نام چنیں")
    page.keyboard.press("Escape")
    page.click("#language")
    page.keyboard.press("j")
    expect(page.locator("#story-body")).to_contain_text("can't sort English or Roman Urdu")


@pytest.mark.parametrize("size", [(1366, 650), (844, 390), (360, 700)])
@pytest.mark.parametrize("language", ["en", "ur"])
def test_the_story_has_room_and_nothing_slides_sideways(page, server, size, language):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    bring_in(page, server, STORIES, model="topics")
    if language == "ur":
        page.click("#language")
    widest = "Math.max(...[...document.querySelectorAll('html, #desk, #sidebar, #rows-box')].map(e => e.scrollWidth - e.clientWidth))"  # noqa: E501
    assert page.evaluate(widest) == 0
    page.locator("#rows tr").nth(1).click()
    expect(page.locator("#story-body .legend")).to_be_in_viewport()
    assert page.locator("#story-body").bounding_box()["height"] > size[1] / 2
    page.go_back()
    expect(page.locator("#rows tr").nth(0)).to_have_attribute("aria-current", "true")
    expect(page.locator("#close-story")).to_be_hidden()
