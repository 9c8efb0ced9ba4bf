import random
from dataclasses import replace

from tests.support import ENGLISH, invented, shared
from urdutc import Document, read_corpus
from urdutc.corpus.checking import check_corpus
from urdutc.corpus.duplicates import duplicate_groups, remove_duplicates


def test_groups_follow_the_jaccard_index_of_shingles():
    rng = random.Random(0)
    for _ in range(30):
        words = [str(rng.random()) for _ in range(104)]  # 100 shingles
        near, far = (" ".join(words[:kept] + [str(rng.random()) for _ in range(104 - kept)]) for kept in (84, 64))
        assert duplicate_groups([" ".join(words), "", near, "", "x"]) == [[0, 2]]  # 80 / 120
        assert duplicate_groups([" ".join(words), far]) == []  # 60 / 140


def test_many_copies_make_one_group():
    assert duplicate_groups(["ایک ہی خبر"] * 3000) == [list(range(3000))]


def test_a_repeat_is_dropped_and_so_are_both_sides_of_a_conflict():
    a, b, c, _ = invented(1)
    kept, dropped = remove_duplicates([a, b, c, replace(a, id="again"), replace(b, label="sports")])
    assert kept == [a, c]
    assert dropped == {"near-duplicate": 1, "duplicate with two labels": 2}


def test_a_missing_label_is_no_second_label():
    document = invented(1)[0]
    assert remove_duplicates([replace(document, label=None), document])[0] == [document]


def test_a_clean_corpus_has_no_warnings():
    assert check_corpus(invented(), invented(seed=1))["warnings"] == []


def test_each_fault_is_found():
    documents, phrase = invented(), "مزید خبروں کے لیے ہمارا کھیلوں کا صفحہ دیکھیں"
    for document in documents:
        if document.label == "sports":
            document.text, document.meta = f"{document.text} {phrase}", {"outlet": "z"}
    documents += [
        Document("e", "", label="commerce"),
        Document("en", ENGLISH, label="rare"),
        replace(documents[0], id="twin", label="commerce"),
    ]
    report = check_corpus(documents, documents[5:6])
    assert (report["empty"], report["not_urdu"], report["two_labels"], report["overlap"]) == (
        ["e"],
        ["en"],
        [["d0", "twin"]],
        ["d5"],
    )
    assert report["boilerplate"] == [
        {"text": phrase, "documents": 30, "gives_away": {"label": "sports", "outlet": "z"}}
    ]
    assert all(
        any(word in warning for warning in report["warnings"]) for word in ("Unbalanced", "'sports' is confounded")
    )


def test_the_real_share_button_is_found():
    [first, *_] = check_corpus(read_corpus(shared("upstream/bbc-voa-2016.tar.xz")))["boilerplate"]
    assert "Messenger" in first["text"]
    assert first["gives_away"] == {"outlet": "bbc dataset"}


def test_short_boilerplate_is_distinguished_from_a_topics_own_words():
    documents = invented()
    for document in documents:
        document.text += " مزید خبر پڑھیں"
        if document.label == "sports":
            document.text = f"{document.text}۔ مزید پڑھیں: {document.title} ژون ژڈے {document.title}"
    report = check_corpus(documents)
    found = {phrase["text"]: (phrase["with_label"], phrase["is_furniture"]) for phrase in report["giveaways"]}
    assert (found["مزید پڑھیں"], found["ژون ژڈے"]) == ((30, True), (30, False))
    assert any("Probably boilerplate" in warning and warning.endswith("مزید پڑھیں") for warning in report["warnings"])


def test_the_real_captions_and_links_are_found():
    found = check_corpus(read_corpus(shared("news4.jsonl.gz")))["giveaways"]
    assert [(p["text"], p["documents"], p["with_label"]) for p in found[:2]] == [
        ("فائل فوٹو", 283, 263),
        ("مزید پڑھیں", 194, 187),
    ]
    assert sum(phrase["is_furniture"] for phrase in found) < 8
