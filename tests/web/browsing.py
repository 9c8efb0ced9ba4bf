"""Steps that several tests of the page take."""

from playwright.sync_api import expect


def file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def bring_in(page, server, *files, model="news"):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("#empty")).to_be_visible()
    page.set_input_files("#file", list(files))
    expect(page.locator("#import-model")).to_have_value("topics")
    page.select_option("#import-model", model)
    page.click("#import-start")
    expect(page.locator("#rows tr").first).to_be_visible()


def add_section(page, name):
    page.click("#new-section")
    page.fill("#dialog input", name)
    page.keyboard.press("Enter")
    expect(page.locator("#picker")).to_contain_text(name)
    expect(page.locator("#dialog")).to_be_hidden()


def choose_model(page, key):
    page.click("#model")
    page.check(f"#dialog [value='{key}']")
    page.click("#dialog .primary")
