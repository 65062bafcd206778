"""A model's terms, vectors and topics, and training on lists of tokens, against NumPy."""

import gzip

import crosslsa
import numpy as np
import pandas as pd
import pytest

ENGLISH = [
    ["Rain", "Rain", "C++", "air"],
    ["Rain", "New York"],
    ["rice", "rice", "rice", "air"],
    ["rice", "."],
]
INDONESIAN = [["hujan", "air"], ["hujan", "hujan", "kota"], ["nasi"], ["nasi", "nasi", "kota"]]
KEYS = [
    "en:.",
    "en:C++",
    "en:New_York",
    "en:Rain",
    "en:air",
    "en:rice",
    "id:air",
    "id:hujan",
    "id:kota",
    "id:nasi",
]
OPTIONS = {"weighting": "none", "rank": 3, "tol": 1e-6}

pytestmark = pytest.mark.filterwarnings("ignore::crosslsa.Notice")


@pytest.fixture(scope="module")
def model():
    return crosslsa.train({"en": ENGLISH, "id": INDONESIAN}, **OPTIONS)


@pytest.fixture(scope="module")
def factors(model):
    """NumPy's U and values of the counts, with the model's signs."""
    sides = {"en": ENGLISH, "id": INDONESIAN}
    counts = [[text.count(key[3:].replace("_", " ")) for text in sides[key[:2]]] for key in KEYS]
    u, values, _ = np.linalg.svd(np.array(counts, float))
    return u[:, :3] * np.sign((u[:, :3] * model.vectors()).sum(axis=0)), values[:3]


def test_tokens_are_the_terms_and_their_vectors_are_rows_of_u_sigma(model, factors):
    u, values = factors
    assert model.terms() == KEYS
    assert model.terms("id") == ["air", "hujan", "kota", "nasi"]
    np.testing.assert_allclose(model.vectors(), u * values, atol=1e-4)
    np.testing.assert_array_equal(model.vectors("id"), model.vectors()[6:])
    np.testing.assert_array_equal(model["hujan"], model.vectors()[7])
    np.testing.assert_allclose(model.embed("en", [["New York", "C++", "unseen"]])[0], u[1] + u[2], atol=1e-4)


def test_topics_are_the_largest_entries_of_u(model, factors):
    column = factors[0][:, 1]
    heaviest = np.argsort(-abs(column))[:3]
    assert model.show_topic(1, 3) == [(KEYS[row], pytest.approx(column[row], abs=1e-4)) for row in heaviest]
    table = pd.DataFrame(model.topics(dimensions=2, top=2, language="id"))
    assert list(table.dimension) == [1, 1, 2, 2]
    assert list(table.term[2:]) == [term for term, _ in model.show_topic(1, 2, language="id")]


def test_neighbours_are_ranked_by_cosine(model, factors):
    vectors = factors[0] * factors[1]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    query = vectors[3] + vectors[9] - vectors[5]
    cosines = {KEYS[row][3:]: vectors[row] @ query / np.linalg.norm(query) for row in (6, 7, 8)}
    expected = [
        (term, pytest.approx(cosines[term], abs=1e-4)) for term in sorted(cosines, key=cosines.get)[::-1]
    ]
    assert model.most_similar(["Rain", "id:nasi"], "rice", language="id") == expected
    assert len(model.most_similar("Rain", topn=99)) == len(KEYS) - 1


def test_an_unknown_or_ambiguous_term_is_a_key_error(model):
    assert "air" in model and "id:rice" not in model
    with pytest.raises(KeyError, match="en:air or id:air"):
        model.most_similar("air")
    with pytest.raises(KeyError, match="snow"):
        model["snow"]


def test_tokens_may_come_in_any_collection():
    expected = crosslsa.train({"und": ENGLISH}, **OPTIONS).vectors()
    with_gap = (text for text in [None, *ENGLISH])
    for corpus in (
        ENGLISH,
        with_gap,
        {"en": map(tuple, ENGLISH)},
        pd.DataFrame({"en": ENGLISH, "doc_id": list("abcd")}),
        pd.Series(ENGLISH),
    ):
        np.testing.assert_array_equal(crosslsa.train(corpus, **OPTIONS).vectors(), expected)
    assert "york" in crosslsa.train(ENGLISH, tokenizer="word").terms()


def test_bags_of_words_and_sides_of_two_kinds_are_refused():
    with pytest.raises(TypeError, match="the words themselves"):
        crosslsa.train([[(0, 1), (1, 2)]])
    with pytest.raises(TypeError, match="id has strings"):
        crosslsa.train({"en": ENGLISH, "id": [" ".join(text) for text in INDONESIAN]})


def test_a_model_is_saved_as_its_name_says(model, tmp_path):
    model.save(tmp_path / "plain", threads=1)
    model.save(tmp_path / "packed.gz")
    assert gzip.decompress((tmp_path / "packed.gz").read_bytes()) == (tmp_path / "plain").read_bytes()
    assert crosslsa.load(tmp_path / "packed.gz", threads=1).terms() == KEYS
    (tmp_path / "plain").chmod(0o444)
    with pytest.raises(ValueError, match="read-only"):
        model.save(tmp_path / "plain")
