"""Corpora in mappings, series and data frames."""

import crosslsa
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::crosslsa.Notice")

ENGLISH = {
    "u": "green door",
    "v": "green roof",
    "w": "new door",
    "x": "new roof",
    "y": "low door",
    "z": "low roof",
}
INDONESIAN = {
    "z": "atap rendah",
    "y": "pintu rendah",
    "x": "atap baru",
    "w": "pintu baru",
    "v": "atap hijau",
    "u": "pintu hijau",
}
FRAME = pd.DataFrame({"en": ENGLISH, "id": INDONESIAN})


def door(corpus):
    return crosslsa.words(corpus, words=["door"], top=1)["target"]


def documents(corpus, **options):
    return crosslsa.train(corpus, rank=1, **options).info["documents"]


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_mappings_and_series_are_joined_by_key(kind):
    assert door({"en": kind(ENGLISH), "id": kind(INDONESIAN)}) == ["pintu"]


def test_a_key_that_one_side_lacks_is_skipped_and_counted():
    corpus = {"en": {"t": "old roof", **ENGLISH}, "id": {**INDONESIAN, "s": "pintu"}}
    with pytest.warns(crosslsa.Notice, match="2 segments"):
        assert documents(corpus) == 6
    assert door(corpus) == ["pintu"]


def test_a_repeated_key_is_refused_unless_the_sides_agree():
    twice = pd.concat([FRAME, FRAME])
    assert documents(twice) == 12
    with pytest.raises(ValueError, match="en has the key 'u' twice"):
        door({"en": twice.en, "id": INDONESIAN})


def test_a_column_of_document_ids_is_no_language():
    model = crosslsa.train(FRAME.assign(doc_id=[1, 1, 2, 2, 3, 3]), rank=1)
    assert (model.languages, model.info["documents"]) == (["en", "id"], 3)
    assert documents(FRAME.assign(document="manual")) == 6


def test_a_text_with_no_document_id_is_a_document():
    assert documents(FRAME, doc_ids=["a", "a", None, None, float("nan"), pd.NA]) == 5


def test_document_ids_go_by_key():
    ids = pd.Series({"z": "a", "y": "a", "x": "a", "w": "b", "v": "c", "u": "d"})
    frame = FRAME.copy()
    frame.loc[["u", "v"], "id"] = None
    assert documents(frame, doc_ids=ids) == 2


def test_the_gaps_of_a_nullable_column_are_skipped():
    frame = FRAME.copy()
    frame.loc["t"] = ["door", None]
    assert door(frame.convert_dtypes()) == ["pintu"]


def test_a_list_of_corpora_is_read_as_one(tmp_path):
    texts = {
        "a.tsv": "en\tid\nrain\thujan\n",
        "b.csv": "id,en\nair,water\n",
        "c.en": "tea\n",
        "c.id": "teh\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    sides = {"en": tmp_path / "c.en", "id": tmp_path / "c.id"}
    found = crosslsa.words([tmp_path / "a.tsv", str(tmp_path / "b.csv"), sides], top=1)
    assert dict(zip(found["source"], found["target"], strict=True)) == {
        "rain": "hujan",
        "water": "air",
        "tea": "teh",
    }
    with pytest.raises(TypeError, match="a list of paths"):
        crosslsa.words([{"en": ["rain"], "id": ["hujan"]}])
