import hashlib
import json
import os
import re
import shutil
import unicodedata
from collections import Counter

import pytest

from tests.collect.sites import Site
from tests.support import invented, run, shared
from urdutc import InputError, read_corpus
from urdutc.corpus.building import build_corpus
from urdutc.corpus.recipes import load_recipe, shipped_recipes
from urdutc.corpus.sources import in_folder, selected
from urdutc.files.archives import Member
from urdutc.files.writing import write_corpus
from urdutc.text.normalize import normalize

COMMIT = "a" * 40


@pytest.fixture
def recipe(tmp_path):
    documents = invented(3)
    documents[0].text += " Print"
    (tmp_path / "from/news").mkdir(parents=True)
    write_corpus([*documents, documents[1]], tmp_path / "from/news/a.csv")
    line = hashlib.sha256((tmp_path / "from/news/a.csv").read_bytes()).hexdigest() + "  a.csv\n"
    (tmp_path / "recipe.toml").write_text(
        f'name = "mine"\ndescription = ""\n[[source]]\nname = "news"\nrepository = "o/r"\ncommit = "{COMMIT}"\n'
        f'files = "a.csv"\nsha256 = "{hashlib.sha256(line.encode()).hexdigest()}"\nterms = "Free"\nremove = ["Print"]\n'
        'labels = { politics = "politics", commerce = "business", sports = "sports", entertainment = "" }\n'
    )
    return tmp_path / "recipe.toml"


def test_a_folder_and_a_download_give_the_same_bytes(recipe, tmp_path):
    run("corpus", "build", recipe, "--from", tmp_path / "from", "-o", tmp_path / "a.jsonl.gz")
    shutil.make_archive(tmp_path / "repository", "gztar", tmp_path / "from", "news")
    with Site({f"/o/r/tar.gz/{COMMIT}": (tmp_path / "repository.tar.gz").read_bytes()}) as site:
        environment = os.environ | {"URDUTC_GITHUB": site.url, "URDUTC_CACHE": str(tmp_path / "cache")}
        for _ in range(2):
            run("corpus", "build", recipe, "-o", tmp_path / "b.jsonl.gz", env=environment)
    assert len(site.requests) == 1
    built = (tmp_path / "a.jsonl.gz").read_bytes()
    assert built == (tmp_path / "b.jsonl.gz").read_bytes()
    manifest = json.loads((tmp_path / "a.jsonl.gz.manifest.json").read_text())
    assert manifest["sha256"] == hashlib.sha256(built).hexdigest()
    assert manifest["labels"] == {"business": 3, "politics": 3, "sports": 3}
    assert (manifest["dropped"]["near-duplicate"], manifest["dropped"]["label not wanted"]) == (1, 3)
    assert "Print" not in read_corpus(tmp_path / "a.jsonl.gz")[0].text


def test_a_windows_or_macos_clone_gives_the_same_bytes(recipe, tmp_path):
    folder, name = tmp_path / "from/news", "آج.csv"
    plain = (folder / "a.csv").read_bytes().replace(b"\r\n", b"\n")
    files = {"a.csv": plain.replace(b"\n", b"\r\n", 1), name: plain}  # Git converts only the second
    lines = "".join(f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in files.items())
    entry = f'files = "(a|آج).csv"\nsha256 = "{hashlib.sha256(lines.encode()).hexdigest()}"'
    recipe.write_text(re.sub("files = .*\nsha256 = .*", entry, recipe.read_text()), encoding="utf-8")
    for path, data in files.items():
        (folder / path).write_bytes(data)
    expected = build_corpus(load_recipe(recipe), in_folder(tmp_path / "from"), print)
    (folder / name).unlink()
    (folder / unicodedata.normalize("NFD", name)).write_bytes(plain.replace(b"\n", b"\r\n"))
    assert build_corpus(load_recipe(recipe), in_folder(tmp_path / "from"), print) == expected


def test_a_changed_file_is_refused(recipe, tmp_path):
    with (tmp_path / "from/news/a.csv").open("a") as file:
        file.write("\n")
    assert (
        "checksum"
        in run("corpus", "build", recipe, "--from", tmp_path / "from", "-o", tmp_path / "a.jsonl", code=1).stderr
    )
    assert not (tmp_path / "a.jsonl").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("terms", "term", "unknown key 'term'"),
        ('["Print"]', '["("]', "regular expression"),
        (', sports = "sports"', "", "'sports' isn't in the recipe"),
        ('"o/r"', "3", "source 1 repository: should be a valid string"),
    ],
)
def test_mistakes_in_a_recipe(recipe, tmp_path, old, new, message):
    recipe.write_text(recipe.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        build_corpus(load_recipe(str(recipe)), in_folder(tmp_path / "from"))


def test_shipped_recipes_load_by_name():
    assert [load_recipe(name).name for name in shipped_recipes()] == shipped_recipes()
    assert {"news4", "pool", "sib200", "transfer", "topics-train", "topics-test", "news-text"} <= set(shipped_recipes())


def test_nothing_learns_from_a_source_that_measures():
    def repositories(*names):
        return {entry.repository for name in names for entry in load_recipe(name).source}

    assert not repositories("pool", "news-text", "topics-train") & repositories("transfer", "everyday", "sib200")


def built(recipe, text):
    (recipe.parent / "heir.toml").write_text(f'name = "heir"\n{text}', encoding="utf-8")
    return build_corpus(load_recipe(str(recipe.parent / "heir.toml")), in_folder(recipe.parent / "from"))


LIKE = 'description = ""\n[[source]]\nname = "news"\nlike = "recipe.toml"\n'


def test_rows_are_taken_by_a_column_or_left_out_by_their_text(recipe):
    documents, manifest = built(
        recipe, LIKE + 'labels = {}\ntake = { outlet = "^a$" }\nleave_out = "Print"\nmax_words = 5'
    )
    assert [(d.id, d.label, len(d.text.split())) for d in documents] == [(f"news-{n:05}", None, 5) for n in (4, 7, 10)]
    assert manifest["dropped"]["row not wanted"] == 10
    with pytest.raises(InputError, match="no column 'paper'"):
        built(recipe, LIKE + 'take = { paper = "a" }')


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_label_file_names_the_rows_and_their_labels(recipe, line_end):
    lines = ["source\tfile\trow\tlabels", "news\ta.csv\t3\tsport,crime", "news\ta.csv\t5\tcrime, conflict", ""]
    (recipe.parent / "labels.tsv").write_text(line_end.join(lines), newline="")
    heir = 'like = "recipe.toml"\nlabel_file = "labels.tsv"\n'
    documents, _ = built(recipe, heir)
    assert [(d.text, d.labels) for d in documents] == [
        (invented(3)[2].text, ["sport", "crime"]),
        (invented(3)[4].text, ["crime", "conflict"]),
    ]
    documents, _ = built(recipe, heir + 'relabel = { sport = "sports", "*" = "politics" }')
    assert [d.labels for d in documents] == [["politics"]]
    for last, message in (("news\ta.csv\t99\tsport", "such as row 99"), ("news\ta.csv\tx\tsport", "line 4")):
        (recipe.parent / "labels.tsv").write_text("\n".join(lines) + last)
        with pytest.raises(InputError, match=message):
            built(recipe, heir)


def test_further_columns_of_a_label_file_become_lists(recipe):
    lines = ["source\tfile\trow\tlabels\ttags", "news\ta.csv\t3\tsport\tcricket,hockey", "news\ta.csv\t5\tcrime\t"]
    (recipe.parent / "labels.tsv").write_text("\n".join(lines))
    documents, _ = built(recipe, 'like = "recipe.toml"\nlabel_file = "labels.tsv"\n')
    assert [document.meta["tags"] for document in documents] == [["cricket", "hockey"], []]


def test_a_recipe_cant_be_like_itself(recipe):
    with pytest.raises(InputError, match="`like` itself"):
        built(recipe, 'like = "heir.toml"')


@pytest.mark.parametrize(
    ("row", "taken"),
    [("https://i.dawn.com/a.jpg", True), ("https://ichef.bbci.co.uk/dawn.com.jpg", False), ("", False)],
)
def test_of_hook_and_bait_only_the_named_outlets_are_taken(row, taken):
    [entry] = [entry for entry in load_recipe("topics-train").source if entry.name == "hook-and-bait"]
    assert bool(re.search(entry.take["Image URLs"], row)) == taken


def test_the_topics_test_set_is_rebuilt_row_for_row():
    def rows(documents):
        return sorted((d.labels, "".join(filter(str.isalpha, normalize(d.full_text)))[:6]) for d in documents)

    documents, _ = build_corpus(load_recipe("topics-test"), in_folder(shared("upstream")))
    assert rows(documents) == rows(read_corpus(shared("topics/test.jsonl.gz")))


@pytest.mark.parametrize(
    ("source", "bbc", "other"),
    [
        ("bbc-voa-2016", "Urdu NEWS dataset/bbc dataset/sports/a.doc", "Urdu NEWS dataset/voa dataset/sports/a.doc"),
        (
            "tagged-2017",
            "apply_lda/Data_set/category-world/train/world-40123456.txt",
            "apply_lda/Data_set/category-world/train/123456-a.txt",
        ),
    ],
)
def test_the_pool_takes_no_file_of_the_bbcs(source, bbc, other):
    [entry] = [entry for entry in load_recipe("pool").source if entry.name == source]
    assert [member.path for member in selected(entry, [Member(bbc, None), Member(other, None)])] == [other]


def test_a_recipe_is_utf_8(recipe):
    text = recipe.read_text()
    recipe.write_text(text, encoding="utf-8-sig")
    assert load_recipe(str(recipe)).name == "mine"
    recipe.write_text(text, encoding="utf-16")
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        load_recipe(str(recipe))


def test_news4_comes_close_to_the_reference():
    documents, _ = build_corpus(load_recipe("news4"), in_folder(shared("upstream")))
    reference = Counter(document.label for document in read_corpus(shared("news4.jsonl.gz")))
    assert Counter(document.label for document in documents) == pytest.approx(reference, rel=0.03)
    assert not any("Messenger Messenger" in document.text for document in documents)
