"""An index as an object."""

from concurrent.futures import ThreadPoolExecutor

import crosslsa
import pytest

ENGLISH = [
    "the river is cold",
    "the farmer plants rice",
    "the river is wide",
    "the farmer is old",
    "rice is good",
]
INDONESIAN = [
    "sungai itu dingin",
    "petani menanam padi",
    "sungai itu lebar",
    "petani itu tua",
    "padi itu baik",
]


@pytest.fixture(scope="module")
def model():
    return crosslsa.train({"en": ENGLISH, "id": INDONESIAN}, rank=4)


def test_an_index_answers_as_search_does_from_any_thread_and_after_saving(model, tmp_path):
    crosslsa.index(model, ("id", INDONESIAN)).save(tmp_path / "index")
    index = crosslsa.open_index(tmp_path / "index")
    assert (len(index), index.languages) == (5, ["id"])
    expected = crosslsa.search(model, ("en", ENGLISH), ("id", INDONESIAN))
    expected["target"] = [str(position) for position in expected["target"]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: index.search(("en", ENGLISH)), range(8))) == [expected] * 8


def test_marks_are_slices_of_the_passage(model):
    found = crosslsa.index(model, ("id", {"a": "Kafé  di tepi\nsungai"})).search("river")
    (text,), ([(start, end)],) = found["text"], found["marks"]
    assert (found["target"], text, text[start:end]) == (["a"], "Kafé di tepi sungai", "sungai")


def test_a_list_goes_on_counting_and_a_key_is_replaced_only_on_request(model):
    index = crosslsa.index(model, ("id", INDONESIAN[:2]), ("id", {17: "kota"}))
    with pytest.warns(crosslsa.Notice, match="18 is added"):
        index.add(("id", ["laut"]))
    assert index.search(("id", ["laut"]))["target"] == ["18"]
    with pytest.raises(ValueError, match="`17`"):
        index.add(("id", {17: "desa"}))
    with pytest.warns(crosslsa.Notice, match="replace"):
        index.add(("id", {17: "desa"}), replace=True)
    assert (len(index), index.search(("id", ["desa"]))["target"]) == (4, ["17"])
