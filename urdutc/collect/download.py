"""Fetches a recipe's sources from GitHub into the user's cache."""

import hashlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from urdutc.atomic import replacing
from urdutc.collect.sessions import no_answer_errors, open_session
from urdutc.corpus.recipes import SourceEntry
from urdutc.corpus.sources import Locator, in_folder, verified
from urdutc.errors import InputError, Message
from urdutc.extras import require
from urdutc.files.archives import members_of
from urdutc.files.options import MEGABYTE

_ARCHIVES = "https://codeload.github.com"
_LARGEST_DOWNLOAD = 4096 * MEGABYTE
_TIMEOUT = 60


def locator(folder: Path | None, note: Callable[[str], None]) -> Locator:
    """Return a function that finds a recipe's sources in `folder`, or on GitHub if no folder is given."""
    return in_folder(folder) if folder else from_github(note)


def from_github(note: Callable[[str], None]) -> Locator:
    """Return a function that downloads a source from GitHub, unless it is in the cache.

    URDUTC_CACHE sets the cache's folder, and URDUTC_GITHUB sets a mirror of GitHub's archive service.
    """
    cache = Path(os.environ.get("URDUTC_CACHE") or user_cache_path("urdutc")) / "sources"

    def locate(entry: SourceEntry) -> Path:
        path = cache / f"{entry.name}-{hashlib.sha256(entry.sha256.encode()).hexdigest()[:16]}.zip"
        if not path.exists():
            url = f"{os.environ.get('URDUTC_GITHUB', _ARCHIVES)}/{entry.repository}/tar.gz/{entry.commit}"
            note(f"{entry.name}: downloading {url}")
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                _download(url, Path(scratch, "repository.tar.gz"))
                _keep_files(entry, url, Path(scratch, "repository.tar.gz"), path)
        return path

    return locate


def _download(url: str, path: Path) -> None:
    httpx = require("httpx", "collect")

    def failure(cause: str) -> InputError:
        return InputError(Message(f"{url}: {cause}.", "Try again, or fetch the repository yourself and use {folder}."))

    try:
        with (
            open_session(_TIMEOUT) as session,
            session.stream("GET", url, follow_redirects=True) as response,
            path.open("wb") as file,
        ):
            if response.status_code != 200:
                raise failure(f"HTTP {response.status_code}")
            for part in response.iter_bytes():
                file.write(part)
                if file.tell() > _LARGEST_DOWNLOAD:
                    raise failure(f"over {_LARGEST_DOWNLOAD // MEGABYTE} MB")
    except (httpx.HTTPError, httpx.InvalidURL, *no_answer_errors()) as error:
        raise failure(f"the download failed ({error})") from error


def _keep_files(entry: SourceEntry, url: str, repository: Path, path: Path) -> None:
    """Verify the files that the recipe uses, and then save only those in the cache."""
    with members_of(repository) as members:
        wanted = verified(entry, members, url)
        with replacing(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
            for member in wanted:
                with member.open() as source, archive.open(member.path, "w") as target:
                    shutil.copyfileobj(source, target)
