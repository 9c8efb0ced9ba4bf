"""Articles that others have crawled already: MOT (VOA) and XL-Sum (the BBC)."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from urdutc.collect.article import Article, Candidate, iso_date
from urdutc.collect.discovery import url_date
from urdutc.errors import InputError
from urdutc.files.archives import Member, members_of

Imported = Iterator[tuple[Candidate, Article]]


def read_mot(path: Path, fail: Callable[[str], None]) -> Imported:
    """Read a MOT release, as a .tgz or a folder. It has one JSON file per page, and the stories are under article/."""

    def convert(record: Any) -> tuple[Candidate, Article]:
        text = "\n".join(record["paragraphs"])
        sections = [record["section"]] if record.get("section") else []
        tags, authors = ([str(name).strip() for name in record.get(key) or []] for key in ("keywords", "authors"))
        article = Article(record["title"] or "", text, iso_date(record.get("time_published")), sections, tags, authors)
        return Candidate(record["url"], record["url"]), article

    with members_of(path) as members:
        for member in _matching(path, members, r"(^|/)article/[^/]+\.json$", "article/*.json"):
            with member.open() as stream:
                yield from _converted(convert, stream.read(), f"{path}/{member.path}", fail)


def read_xlsum(path: Path, fail: Callable[[str], None]) -> Imported:
    """Read an XL-Sum release: an archive, a folder or one .jsonl file.

    Its records have no date and no label, so both can only come from the URL.
    """

    def convert(record: Any) -> tuple[Candidate, Article]:
        url, text = record["url"], "\n".join([record["summary"], record["text"]])
        return Candidate(url, url), Article(record["title"] or "", text, url_date(url))

    def read(name: str, member: Member) -> Imported:
        with member.open() as stream:
            for number, line in enumerate(stream, 1):
                if line.strip():
                    yield from _converted(convert, line, f"{name}, line {number}", fail)

    if path.suffix == ".jsonl":
        yield from read(str(path), Member(path.name, lambda: path.open("rb")))
        return
    with members_of(path) as members:
        for member in _matching(path, members, r"(^|/)urdu_\w+\.jsonl$", "urdu_*.jsonl"):
            yield from read(f"{path}/{member.path}", member)


def _matching(path: Path, members: list[Member], pattern: str, described: str) -> list[Member]:
    if not (found := [member for member in members if re.search(pattern, member.path)]):
        raise InputError(f"{path}: it has no {described} files. Give the release as it was published.")
    return found


def _converted(
    convert: Callable[[Any], tuple[Candidate, Article]], data: bytes, place: str, fail: Callable[[str], None]
) -> Imported:
    try:
        yield convert(json.loads(data))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        fail(f"{place}: the record is not in this release's format ({error!r}). Download the release again.")
