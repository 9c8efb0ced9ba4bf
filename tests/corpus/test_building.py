import hashlib
import json
import os
import shutil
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
    assert [load_recipe(name).name for name in shipped_recipes()] == ["news4", "pool", "sib200"]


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
