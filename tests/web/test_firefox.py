"""The main job, in Firefox. Playwright can't drive an ordinary Firefox, so this uses Mozilla's own Marionette."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

import urdutc
from tests.desk.support import stories_csv
from tests.support import invented
from tests.web.support import wait_until


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH")
    # Firefox never uses a proxy for loopback, so this one only keeps it away from everything else.
    offline = {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": 1}
    offline |= {"network.dns.disabled": True, "network.proxy.failover_direct": False}
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    browser = Marionette(
        bin=program, port=0, headless=True, prefs=offline | downloads, workspace=str(tmp_path), gecko_log=str(tmp_path)
    )
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.set_window_rect(width=1366, height=768)
        yield browser
    finally:
        browser.cleanup()


def test_sort_search_correct_undo_teach_and_take_away(firefox, server, tmp_path):
    def shown(selector, text=""):
        script = "const e = document.querySelector(arguments[0]); return e?.offsetParent && !e.disabled && e.innerText"
        Wait(firefox, 60, 0.05).until(lambda _: text in (firefox.execute_script(script, [selector]) or "\0") != "\0")
        return firefox.find_element(By.CSS_SELECTOR, selector)

    documents = invented(15, words=12)
    (tmp_path / "a.csv").write_text(stories_csv(documents), encoding="utf-8")
    firefox.navigate(f"{server.url}/?token={server.token}")
    shown("#empty")
    firefox.find_element(By.ID, "file").send_keys(str(tmp_path / "a.csv"))
    shown("#import-start", "Import 60 stories").click()
    shown("#range", "1–50 of 60")
    firefox.find_element(By.ID, "search").send_keys("d17")
    shown("#range", "1–1 of 1")
    firefox.go_back()
    shown("#range", "of 60")
    firefox.find_element(By.ID, "rows-box").send_keys("1111u")
    shown("#undone", "Undone")
    shown("#range", "3 checked")
    shown("#teach").click()
    shown("#dialog .primary").click()
    shown("#lesson", "My model 1")
    shown("#language").click()
    shown("#export", "ڈاؤن لوڈ").click()
    shown("#dialog .primary").click()
    path = tmp_path / "a-labelled.xlsx"
    wait_until(lambda: path.exists() and path.stat().st_size and not list(tmp_path.glob("*.part")))
    assert [d.meta["labelled_by"] for d in urdutc.read_corpus(path)][:4] == ["person"] * 3 + ["model"]
