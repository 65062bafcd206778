"""The tasks on the demo corpus, in lists and in files, against the command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import crosslsa
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
DEMO = ROOT / "crates/crosslsa/demo"
FILES = {language: DEMO / f"{language}.txt" for language in ("en", "id")}
SIDES = [f"{language}={path}" for language, path in FILES.items()]
TEXTS = {language: path.read_text("utf-8").splitlines() for language, path in FILES.items()}
DOC_IDS = (DEMO / "docids.txt").read_text("utf-8").splitlines()

pytestmark = pytest.mark.filterwarnings("ignore::crosslsa.Notice")


def command(*arguments):
    binary = os.environ.get("CROSSLSA_BIN", ROOT / "target/release/crosslsa")
    return json.loads(subprocess.check_output([binary, *arguments, "--quiet", "--format", "json"]))


def records(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@pytest.fixture(scope="module")
def model():
    return crosslsa.train(TEXTS, rank=100)


@pytest.fixture(scope="module")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "en-id.model"
    model.save(path)
    return path


def test_lists_files_frames_and_the_command_line_train_one_model(tmp_path):
    options = {"tokenizer": "word", "weighting": "bm25:k1=1.5", "rank": "50%", "min_df": 2, "seed": 3}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command(
        "train", *SIDES, *flags, "--stopwords=auto", "--doc-ids", DEMO / "docids.txt", "-o", tmp_path / "a"
    )
    frame = pd.DataFrame({"fr": "mot", **TEXTS})
    frame.to_csv(tmp_path / "all.csv", index=False)
    for corpus, more in [
        (TEXTS, {"doc_ids": DOC_IDS}),
        (frame[["en", "id"]], {"doc_ids": pd.Series(DOC_IDS)}),
        (FILES, {"doc_ids": DEMO / "docids.txt"}),
        (str(tmp_path / "all.csv"), {"doc_ids": DEMO / "docids.txt", "langs": ["en", "id"]}),
    ]:
        crosslsa.train(corpus, stopwords="auto", **options, **more).save(tmp_path / "b")
        assert (tmp_path / "b").read_bytes() == (tmp_path / "a").read_bytes()


def test_a_loaded_model_describes_itself_and_embeds_mates_together(model_file):
    model = crosslsa.load(model_file)
    assert (model.languages, model.rank, model.singular_values.shape) == (["en", "id"], 100, (100,))
    assert model.info == {row["property"]: row["value"] for row in command("info", model_file)}
    english, indonesian = (model.embed(language, texts[:20:4]) for language, texts in TEXTS.items())
    cosines = english @ indonesian.T / np.linalg.norm(indonesian, axis=1)
    assert cosines.argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


def test_glossary_and_phrases(model, tmp_path):
    found = crosslsa.glossary(FILES, min_count=3, top=20, output=tmp_path / "terms.tsv")
    assert records(found) == command("glossary", *SIDES, "--min-count", "3", "--top", "20")
    lines = (tmp_path / "terms.tsv").read_text("utf-8").splitlines()
    assert [line.split("\t")[0] for line in lines] == found["source"]
    for source in (TEXTS, model):
        assert crosslsa.words(source, words="hospital", top=1)["target"] == ["rumah sakit"]
        assert crosslsa.words(source, words="hospital", top=1, single_words=True)["target"] != ["rumah sakit"]


def test_links(model, tmp_path):
    corpus = {"en": [None, ["Japan", "water"]], "id": [["kosong"], ["air", "Jepang"]]}
    found = crosslsa.links(corpus, model=model, output=tmp_path / "links.txt")
    assert found["source_text"] == ["Japan", "water"] and found["target_text"] == ["Jepang", "air"]
    assert (tmp_path / "links.txt").read_text() == "\n0-1 1-0\n"
    assert "jepang" in map(str.lower, crosslsa.links(TEXTS)["target_text"])


def test_words(model):
    found = crosslsa.words(TEXTS, words=["Water", "river"], top=2)
    assert records(found) == command("words", *SIDES, "--word=Water", "--word=river", "--top=2")
    assert pd.DataFrame(found).query("rank == 1").target.tolist() == ["air", "sungai"]
    assert crosslsa.words(model, words="air", source="id", top=1)["target"] == ["water"]


def test_search_names_documents_as_the_caller_does(model, model_file):
    def best(queries, documents):
        found = crosslsa.search(model, ("en", queries), ("id", documents), top=1)
        return list(zip(found["source"], found["target"], strict=True))

    query, documents = "the water of the river", ["harga beras naik", "", "air sungai itu dingin"]
    assert best([query], documents) == [(0, 2)]
    assert best({"q": query}, pd.Series(documents, index=[7, 8, 9])) == [("q", 9)]
    found = crosslsa.search(model, *FILES.items(), top=2, method="lsa")
    assert records(found) == command("search", model_file, *SIDES, "--top=2", "--method=lsa")


def test_concepts(model, model_file):
    paths = [(language, DEMO / f"senses-{language}.tsv") for language in FILES]
    dictionary = DEMO / "dictionary.tsv"
    found = crosslsa.concepts(model, *paths, dictionary=dictionary)
    lexicons = [f"{language}={path}" for language, path in paths]
    assert records(found) == command("concepts", model_file, *lexicons, "--dictionary", dictionary) != []
    lists = [(language, pd.read_table(path).to_dict("records")) for language, path in paths]
    pairs = [line.split("\t") for line in dictionary.read_text("utf-8").splitlines()]
    assert crosslsa.concepts(model, *lists, dictionary=pairs) == found


def test_a_wordnet_from_a_dictionary(model, model_file, tmp_path):
    source, dictionary = DEMO / "senses-en.tsv", DEMO / "dictionary.tsv"
    found = crosslsa.concepts(model, ("en", source), dictionary=dictionary, min_score=0.2)
    flags = ["--dictionary", dictionary, "--min-score", "0.2"]
    assert records(found) == command("concepts", model_file, f"en={source}", *flags) != []

    synsets = [
        {"id": "river", "words": "river", "pos": "noun", "ili": "i2", "relations": ["hypernym water"]},
        {"id": "water", "words": "water", "pos": "noun"},
    ]
    votes, lmf = tmp_path / "votes.csv", tmp_path / "out.xml"
    votes.write_text("source,target,verdict\nriver,bengawan,yes\nwater,air,yes\n")
    found = crosslsa.concepts(model, ("en", synsets), reviewed=votes, lmf=lmf, name="x")
    assert found["target"] == ["bengawan", "air"]
    assert 'ili="i2" partOfSpeech="n"' in lmf.read_text() and '"hypernym" target="x-water"' in lmf.read_text()


def test_identify():
    found = crosslsa.identify(*TEXTS.items())
    assert records(found) == command("identify", *SIDES)
    assert pd.DataFrame(found).parallel.tolist() == [True]
    assert crosslsa.identify(("en", TEXTS["en"][:230]), ("id", TEXTS["id"][230:]))["parallel"] == [False]


@pytest.mark.parametrize("with_model", [False, True])
def test_pair(model, with_model):
    articles = pd.DataFrame(TEXTS).groupby(DOC_IDS).agg(" ".join)
    found = crosslsa.pair(("en", articles.en), ("id", articles.id[::-1]), model=model if with_model else None)
    assert found["source"] == found["target"] and len(found["source"]) > len(articles) / 2


def test_align(tmp_path):
    found = crosslsa.align({"en": DEMO / "en.txt", "id": DEMO / "id.txt"}, output=tmp_path / "units.tsv")
    assert found["source"] == found["target"] and len(found["source"]) >= len(TEXTS["en"])
    assert pd.read_table(tmp_path / "units.tsv").id[0] == found["target_text"][0]
    articles = pd.DataFrame(TEXTS).groupby(DOC_IDS).agg("\n".join)
    found = crosslsa.align(articles, segments="lines", dictionary=[("rain", "hujan")])
    assert found["source"] == found["target"] and len(set(found["document"])) == len(articles)


def test_gaps_are_skipped_and_counted():
    frame = pd.DataFrame(
        {"en": ["red fox", None, "blue whale", "owl"], "id": ["rubah", "kosong", "paus", " "]}
    )
    with pytest.warns(crosslsa.Notice, match="2 segments") as caught:
        assert crosslsa.train(frame, rank=2).info["documents"] == 2
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda _: crosslsa.train({"en": "missing.txt"}), FileNotFoundError, "missing.txt"),
        (lambda _: crosslsa.train({"en": ["a"], "id": ["a", "b"]}), ValueError, "en has 1 texts"),
        (lambda _: crosslsa.train({"en": ["a", 3]}), TypeError, "en text 1 is of type int"),
        (lambda _: crosslsa.train({"en": []}), ValueError, "no en text"),
        (lambda _: crosslsa.train({}), ValueError, "no corpus"),
        (lambda _: crosslsa.train([1, 2]), TypeError, "a mapping"),
        (lambda _: crosslsa.train({"en": ["a"], "id": FILES["id"]}), TypeError, "every side"),
        (lambda _: crosslsa.train(TEXTS, doc_ids=[1]), ValueError, "one id for each"),
        (lambda _: crosslsa.train(TEXTS, weighting="idf"), ValueError, "choose from"),
        (lambda _: crosslsa.train(TEXTS, ranks=3), TypeError, "'ranks'"),
        (lambda _: crosslsa.load(FILES["en"]), ValueError, "not a crosslsa model"),
        (lambda _: crosslsa.identify(("en", ["a"])), ValueError, "two"),
        (lambda model: crosslsa.words(model, rank=3), TypeError, "'rank'"),
        (lambda model: crosslsa.search(model, ["a"], ("id", ["b"])), TypeError, "a tuple"),
        (lambda model: model.embed("fr", ["mot"]), ValueError, "choose from en, id"),
        (lambda model: model.embed("en", "word"), TypeError, "not one string"),
    ],
)
def test_mistakes_are_ordinary_exceptions(model, call, error, message):
    with pytest.raises(error, match=message):
        call(model)


def test_a_plugin_loads_by_call_or_from_the_plugin_path(tmp_path):
    library, source = tmp_path / "libaugmented.so", ROOT / "plugins/augmented/augmented.c"
    include = f"-I{ROOT}/crates/plugin/include"
    subprocess.run(["cc", "-shared", "-fPIC", include, source, "-lm", "-o", library], check=True)
    for _ in range(2):  # A notebook's cell is run again.
        crosslsa.load_plugin(library)
    crosslsa.train(TEXTS, weighting="augmented", rank=5).save(tmp_path / "model")

    script = [
        sys.executable,
        "-c",
        f"import crosslsa; print(crosslsa.load({str(tmp_path / 'model')!r}).info)",
    ]
    assert "needs the weighting `augmented`" in subprocess.run(script, capture_output=True, text=True).stderr
    environment = {**os.environ, "CROSSLSA_PLUGIN_PATH": str(tmp_path)}
    assert "'weighting': 'augmented" in subprocess.check_output(script, env=environment, text=True)


def test_clean(tmp_path):
    english, indonesian = ((DEMO / name).read_text("utf-8").splitlines() for name in ("en.txt", "id.txt"))
    indonesian[2:4] = english[2], ""
    found = crosslsa.clean({"en": english, "id": indonesian}, rejected=tmp_path / "rejected.tsv")
    assert found["keep"][:4] == [True, True, False, False]
    assert found["reason"][:4] == [None, None, "untranslated", "empty"]
    assert english[2] in (tmp_path / "rejected.tsv").read_text("utf-8")


def test_harvest(tmp_path):
    paths = DEMO / "id.txt", ("en", DEMO / "en.txt")
    units = crosslsa.harvest(*paths, langs=["en", "id"], output=tmp_path / "memory.tmx")
    assert list(units) == ["en", "id", "source_file", "target_file", "score"]
    assert (tmp_path / "memory.tmx").read_text("utf-8").count("<tu ") == len(units["en"]) > 400
    assert crosslsa.harvest(*paths, langs=("en", "id"), show="steps")["out"][-1] == len(units["en"])


def test_langs_may_be_spelt_as_on_the_command_line(tmp_path):
    pd.DataFrame({"fr": "mot", **TEXTS}).to_csv(tmp_path / "all.csv", index=False)
    assert crosslsa.train(tmp_path / "all.csv", langs="id,en", rank=2).languages == ["id", "en"]
    assert list(crosslsa.harvest(*FILES.items(), langs="id,en"))[:2] == ["id", "en"]
    with pytest.raises(ValueError, match="two languages"):
        crosslsa.harvest(*FILES.items(), langs="en")


def test_an_output_of_the_wrong_kind_is_refused_before_anything_is_read(tmp_path):
    missing = {language: tmp_path / language for language in FILES}
    with pytest.raises(ValueError, match="end the name in"):
        crosslsa.align(missing, report=tmp_path / "memory.tmx")
    with pytest.raises(ValueError, match="a corpus is written as"):
        crosslsa.align(missing, output=tmp_path / "memory.xlsx")
    with pytest.raises(ValueError, match="a corpus is written as"):
        crosslsa.harvest(*missing.items(), langs=["en", "id"], rejected=tmp_path / "rejected.xlsx")


def test_a_partial_review_counts_the_concepts_that_it_leaves_out(model, tmp_path):
    lexicons = [(language, DEMO / f"senses-{language}.tsv") for language in FILES]
    votes = tmp_path / "votes.csv"
    votes.write_text("source,target,verdict\nbank.n.1,bank.1,yes\n")
    concepts = len(pd.read_table(lexicons[0][1]))
    with pytest.warns(crosslsa.Notice) as caught:
        assert crosslsa.concepts(model, *lexicons, reviewed=votes)["target"] == ["bank.1"]
    assert any(f"verdict: {concepts - 1} of {concepts}" in str(notice.message) for notice in caught)
    with pytest.raises(ValueError, match="`explain`"):
        crosslsa.concepts(model, *lexicons, reviewed=votes, explain=True)
    with pytest.raises(ValueError, match="`to`"):
        crosslsa.concepts(model, *lexicons, to="id")
