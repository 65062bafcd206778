"""What `concepts` and `search` write and measure, against wn, statsmodels and trec_eval."""

import random
from pathlib import Path

import pytest
import pytrec_eval
import wn
import wn.lmf
import wn.validate
from statsmodels.stats.inter_rater import fleiss_kappa

DEMO = Path(__file__).resolve().parents[2] / "crates/crosslsa/demo"
LEXICONS = (f"en={DEMO}/senses-en.tsv", f"id={DEMO}/senses-id.tsv", "--dictionary", DEMO / "dictionary.tsv")


@pytest.fixture
def model(crosslsa):
    crosslsa("train", f"en={DEMO}/en.txt", f"id={DEMO}/id.txt", "--rank", 20, "-o", "model")
    return "model"


def test_wn_opens_the_wordnet(crosslsa, model, tmp_path):
    (tmp_path / "en.tsv").write_text("id\twords\tgloss\tpos\nmonth <1>\tmonth\tfour weeks\tnoun\n")
    (tmp_path / "id.tsv").write_text('id\twords\tgloss\texamples\nk\tbulan|R&D\tempat <minggu>\tdi "sini"\n')
    crosslsa("concepts", model, "en=en.tsv", "id=id.tsv", "--lmf", "out.xml", "--name", "1 & co")

    wn.config.data_directory = tmp_path / "wn"
    wn.add(tmp_path / "out.xml", progress_handler=None)
    wordnet = wn.Wordnet(lang="id")
    [synset] = wordnet.synsets("bulan", pos="n")
    assert sorted(synset.lemmas()) == ["R&D", "bulan"]
    assert (synset.definition(), synset.examples()) == ("empat <minggu>", ['di "sini"'])
    assert wordnet.lexicons()[0].label == "1 & co"


def test_wn_validates_and_walks_a_wordnet_built_from_a_dictionary(crosslsa, model, tmp_path):
    (tmp_path / "en.tsv").write_text(
        "id,pos,words,gloss,ili,relations\n"
        "water,n,water,a liquid,i1,\n"
        "stream,n,watercourse,flowing water,i2,hypernym water\n"
        "river,n,river,a large stream,,hypernym stream|holo_part nowhere\n"
    )
    (tmp_path / "ili.tab").write_text("i3\triver\n")
    crosslsa(
        "concepts", model, "en=en.tsv", "--min-score", 0, "--top", 1, "--ili", "ili.tab", "--lmf", "out.xml"
    )

    [lexicon] = wn.lmf.load(tmp_path / "out.xml", progress_handler=None)["lexicons"]
    report = wn.validate.validate(lexicon, progress_handler=None)
    assert len(report) > 10 and not any(check["items"] for check in report.values())
    wn.config.data_directory = tmp_path / "wn"
    wn.add(tmp_path / "out.xml", progress_handler=None)
    [river] = wn.Wordnet(lang="id").synsets(ili="i3")
    assert (river.lemmas(), [above.lemmas() for above in river.hypernyms()]) == (["sungai"], [["air"]])


def test_kappa_is_that_of_statsmodels(crosslsa, model, tmp_path):
    links = crosslsa("concepts", model, *LEXICONS, "--top", 100)
    chance, lines, alone, joined = random.Random(0), ["source,target,judge,verdict"], [], []
    for link in links:
        first = link["rank"] == "1"
        verdicts = [first != (chance.random() < 0.2) for _ in range(4)]
        lines += [f"{link['source']},{link['target']},{judge},{yes}" for judge, yes in enumerate(verdicts)]
        alone.append([verdicts.count(False), verdicts.count(True)])
        joined.append([alone[-1][0] + (not first), alone[-1][1] + first])
    (tmp_path / "votes.csv").write_text("\n".join(lines))

    row = crosslsa("eval", "concepts", model, *LEXICONS, "--top", 1, "--judgements", "votes.csv")[0]
    assert float(row["alone"]) == pytest.approx(fleiss_kappa(alone))
    assert float(row["hybrid"]) == pytest.approx(fleiss_kappa(joined))


def test_trec_eval_scores_the_run_as_we_do(crosslsa, model, tmp_path):
    # Each document stands twice, so that scores tie. Sentences of one article are relevant to each other.
    articles = (DEMO / "docids.txt").read_text().split()
    (tmp_path / "twice.txt").write_bytes((DEMO / "id.txt").read_bytes() * 2)
    qrels = [
        f"{query} 0 {document} {2 if query == document else 1}\n"
        for query, own in enumerate(articles, 1)
        for document, other in enumerate(articles, 1)
        if own == other
    ]
    (tmp_path / "qrels").write_text("".join(qrels))
    rows = crosslsa(
        "eval", "search", model, f"en={DEMO}/en.txt", "id=twice.txt", "--qrels", "qrels", "--run", "run"
    )

    names = {"precision": "P_1", "mrr": "recip_rank", "ndcg": "ndcg_cut_10", "recall": "recall_10"}
    evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), set(names.values()))
    theirs = evaluator.evaluate(pytrec_eval.parse_run((tmp_path / "run").read_text().splitlines()))
    ours = {row["metric"]: float(row["value"]) for row in rows}
    for name, their_name in names.items():
        assert ours[name] == pytest.approx(
            sum(query[their_name] for query in theirs.values()) / len(articles)
        )
