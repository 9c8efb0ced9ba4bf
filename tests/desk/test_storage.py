import sqlite3
import threading

import pytest

import urdutc
from tests.desk.support import Desk, stories_csv
from tests.releases import Release
from tests.support import invented
from urdutc.desk import correcting, exporting, formats, store
from urdutc.desk.jobs import Job
from urdutc.desk.store import DamagedError

FILE = {"a.csv": stories_csv(invented(30))}


def test_a_failed_migration_leaves_the_old_file_and_its_copy_and_a_good_one_removes_the_copy(tmp_path, monkeypatch):
    def failing(database):
        formats.MIGRATIONS[1](database)
        raise sqlite3.OperationalError("database or disk is full")

    path, copy = tmp_path / "workspace.sqlite", tmp_path / "workspace-before-upgrade.sqlite"
    Release("1.1.0").copy_workspace(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(urdutc.SettingError, match="disk is full"):
        patch.setattr(store, "MIGRATIONS", [None, failing])
        Desk(tmp_path)
    for file in (path, copy):
        database = sqlite3.connect(file)
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        assert database.execute("SELECT count(*) > 15 FROM changes").fetchone() == (1,)
        database.close()
    desk = Desk(tmp_path)
    assert not copy.exists() and desk.page(1)["counts"]["checked"] == 16
    assert desk.workspace.store.rows("PRAGMA fullfsync") == [(1,)]
    desk.workspace.close()


def test_a_zeroed_page_is_named_as_damage_and_nothing_more_is_written(desk, tmp_path):
    batch = desk.add(FILE)
    correcting.correct(desk.workspace, batch, {0: ["other"]})
    desk.workspace.close()
    path = desk.workspace.folder / "workspace.sqlite"
    sound, outcomes = path.read_bytes(), set()
    for start in range(0, len(sound), 4096):
        damaged = sound[:start] + bytes(4096) + sound[start + 4096 :]
        path.write_bytes(damaged)
        try:
            opened = store.Store(path.parent)
        except urdutc.SettingError as error:
            assert "is damaged" in str(error) and "backup" in str(error)
            outcomes.add("refused")
        else:
            with pytest.raises(DamagedError, match="is damaged"), opened.changing():
                pass
            opened.close()
            outcomes.add("read only")
        assert path.read_bytes() == damaged
    assert outcomes == {"refused", "read only"}
    path.write_bytes(sound[:-4096] + bytes(4096))
    desk.reopen()
    with pytest.raises(DamagedError):
        correcting.correct(desk.workspace, batch, {1: ["other"]})


def test_a_backup_that_is_made_during_saves_opens_whole(desk, tmp_path, monkeypatch):
    class Saving(Job):
        def advance(self, step, share=None):
            if len(saved) < 3:
                saved.append(len(saved))
                other = threading.Thread(
                    target=correcting.correct, args=(desk.workspace, batch, {saved[-1]: ["other"]})
                )
                other.start()
                other.join()

    monkeypatch.setattr(store, "_PAGES_AT_ONCE", 5)
    batch, saved = desk.add(FILE), []
    (tmp_path / "restored").mkdir()
    (desk.workspace.scratch / exporting.back_up(desk.workspace, Saving())).rename(
        tmp_path / "restored/workspace.sqlite"
    )
    restored = Desk(tmp_path / "restored")
    assert restored.ids(batch, checked=True) == ["d0", "d1", "d2"] and restored.ids(batch, search="d117") == ["d117"]
    restored.workspace.close()
