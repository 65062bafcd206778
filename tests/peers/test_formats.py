"""What other programs write is read alike, and what crosslsa writes loads in them."""

import gettext
import io
import os
from pathlib import Path

import numpy as np
import polib
import pytest
import scipy.io
import scipy.sparse
from gensim.models import KeyedVectors
from translate.storage import tmx, xliff

DATA = os.environ.get("CROSSLSA_DATA")
PAIRS = [
    ("ice cream & tea", "es krim & teh"),
    ('hot "tea", 100%', "teh <panas>"),
    ("ice\u00a0water\nnow", "air es\\kini"),
    ("café water", "air kafe"),
]
TEXT = ["--weighting", "none", "--min-df", "1"]


def write_sides(folder, pairs):
    for language, texts in zip(["en", "id"], zip(*pairs, strict=True), strict=True):
        (folder / language).write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")
    return [f"en={folder / 'en'}", f"id={folder / 'id'}"]


def counts(crosslsa, folder, *corpus):
    """Each term with its count in each document."""
    matrix, terms = folder / "a.mtx", folder / "terms.tsv"
    crosslsa("matrix", *corpus, "--tokenizer", "word", *TEXT, "-o", matrix, "--terms", terms)
    words = [line.split("\t")[1] for line in terms.read_text("utf-8").splitlines()]
    return words, scipy.io.mmread(matrix).toarray().tolist()


def peer_pairs(path):
    if path.suffix == ".po":
        catalogue = polib.pofile(str(path))
        rule = catalogue.metadata.get("Plural-Forms", "plural=0").split("plural=")[1].rstrip(";")
        one, many = map(gettext.c2py(rule), [1, 5])
        pairs = []
        for entry in catalogue.translated_entries():
            pairs.append((entry.msgid, entry.msgstr or entry.msgstr_plural[one]))
            if entry.msgid_plural and many != one:
                pairs.append((entry.msgid_plural, entry.msgstr_plural[many]))
        return pairs
    if path.suffix == ".tmx":
        return [(unit.source, unit.target) for unit in tmx.tmxfile.parsefile(str(path)).units]
    units = xliff.xlifffile.parsefile(str(path)).units
    return [(unit.source, unit.target) for unit in units if '"needs-translation"' not in str(unit)]


@pytest.mark.parametrize("name", ["c.tmx", "c.xlf", "c.po"])
def test_a_file_that_a_peer_wrote(crosslsa, tmp_path, name):
    path = tmp_path / name
    if name == "c.po":
        catalogue = polib.POFile(wrapwidth=12)
        catalogue.metadata = {"Language": "id", "Content-Type": "text/plain; charset=UTF-8"}
        catalogue.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in PAIRS)
        catalogue.save(str(path))
    elif name == "c.tmx":
        memory = tmx.tmxfile()
        for source, target in PAIRS:
            memory.addtranslation(source, "en", target, "id")
        path.write_bytes(bytes(memory))
    else:
        units = xliff.xlifffile(sourcelanguage="en", targetlanguage="id")
        for source, target in PAIRS:
            units.addsourceunit(source).target = target
        path.write_bytes(bytes(units))
    assert counts(crosslsa, tmp_path, path) == counts(crosslsa, tmp_path, *write_sides(tmp_path, PAIRS))


@pytest.mark.skipif(not DATA, reason="needs CROSSLSA_DATA")
@pytest.mark.parametrize(
    "name",
    [
        "tmx/ImportTest1G.tmx",
        "tmx/test-match-stat-en-ca.tmx",
        "xliff/validators.id.xlf",
        "po/django-id.po",
        "po/django-ru.po",
    ],
)
def test_a_published_file(crosslsa, tmp_path, name):
    path = Path(DATA, "formats", name)
    sides = write_sides(tmp_path, peer_pairs(path))
    assert counts(crosslsa, tmp_path, path) == counts(crosslsa, tmp_path, *sides)


SAVERS = {
    "general.mtx": lambda path, a: scipy.io.mmwrite(path, scipy.sparse.coo_array(a)),
    "array.mtx": lambda path, a: scipy.io.mmwrite(path, a),
    "csr.npz": lambda path, a: scipy.sparse.save_npz(path, scipy.sparse.csr_array(a, dtype=np.float32)),
    "csc.npz": lambda path, a: scipy.sparse.save_npz(path, scipy.sparse.csc_matrix(a), compressed=False),
    "coo.npz": lambda path, a: scipy.sparse.save_npz(path, scipy.sparse.coo_array(a, dtype=np.int16)),
    "dense.npz": lambda path, a: np.savez_compressed(path, a),
    "c.npy": lambda path, a: np.save(path, a.astype(">f8")),
    "fortran.npy": lambda path, a: np.save(path, np.asfortranarray(a)),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("kind", ["wide", "symmetric", "skew"])
def test_a_matrix_that_scipy_wrote(crosslsa, tmp_path, name, kind):
    random = np.random.default_rng(0)
    a = random.integers(-9, 9, (6, 6)) * (random.random((6, 6)) < 0.6)
    a = {"wide": a[:4], "symmetric": a + a.T, "skew": a - a.T}[kind]
    SAVERS[name](tmp_path / name, a)
    crosslsa("svd", tmp_path / name, "--rank", "full", "-o", tmp_path / "factors")
    u, s, vt = (np.load(tmp_path / "factors" / f"{factor}.npy") for factor in ["u", "s", "vt"])
    np.testing.assert_allclose(u * s @ vt, a, atol=1e-4)


@pytest.mark.parametrize("name", ["a.vec", "a.bin"])
@pytest.mark.parametrize("tokenizer", ["word", "char:n=3,across=true"])
def test_gensim_loads_the_vectors(crosslsa, tmp_path, name, tokenizer):
    model = tmp_path / "model"
    crosslsa("train", *write_sides(tmp_path, PAIRS), "--tokenizer", tokenizer, *TEXT, "-o", model)
    crosslsa("export", model, "--as", "npy", "-o", tmp_path / "space")
    crosslsa("export", model, "--as", "word2vec", "-o", tmp_path / name)

    loaded = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=name == "a.bin")
    rows = (tmp_path / "space" / "terms.tsv").read_text("utf-8").splitlines()[1:]
    keys = [":".join(row.split("\t")[:2]).replace(" ", "%20") for row in rows]
    assert len(loaded) == len(keys)
    expected = np.load(tmp_path / "space" / "u.npy") * np.load(tmp_path / "space" / "s.npy")
    np.testing.assert_allclose(loaded[keys], expected, atol=1e-5)


def test_a_workbook_and_a_compiled_catalogue_that_peers_wrote(crosslsa, tmp_path):
    workbook, catalogue = pytest.importorskip("openpyxl").Workbook(), polib.POFile()
    catalogue.metadata = {"Language": "id", "Content-Type": "text/plain; charset=UTF-8"}
    workbook.active.append(["en", "id"])
    # An MO file is sorted by its messages.
    for source, target in sorted(PAIRS):
        workbook.active.append([source, target])
        catalogue.append(polib.POEntry(msgid=source, msgstr=target))
    workbook.save(tmp_path / "c.xlsx")
    catalogue.save_as_mofile(str(tmp_path / "c.mo"))
    expected = counts(crosslsa, tmp_path, *write_sides(tmp_path, sorted(PAIRS)))
    assert counts(crosslsa, tmp_path, tmp_path / "c.xlsx") == expected
    assert counts(crosslsa, tmp_path, tmp_path / "c.mo") == expected


def test_word_documents_in_a_web_archive_that_peers_wrote(crosslsa, tmp_path):
    docx, warcio = map(pytest.importorskip, ["docx", "warcio"])
    with (tmp_path / "c.warc.gz").open("wb") as file:
        archive = warcio.WARCWriter(file)
        for number, (source, _) in enumerate(PAIRS):
            document, saved = docx.Document(), io.BytesIO()
            document.sections[0].header.paragraphs[0].text = "no text"
            paragraph = document.add_paragraph(source[:2])
            paragraph.add_run(source[2:]).bold = True
            document.save(saved)
            saved.seek(0)
            header = warcio.StatusAndHeaders("200 OK", [], protocol="HTTP/1.1")
            url = f"http://example.org/{number}"
            archive.write_record(archive.create_warc_record(url, "response", saved, http_headers=header))
    expected = counts(crosslsa, tmp_path, write_sides(tmp_path, PAIRS)[0])
    assert counts(crosslsa, tmp_path, f"en={tmp_path / 'c.warc.gz'}") == expected
