"""The Python side of `cargo bench --bench readers`: `derive DIRECTORY` or `read FILE`."""

import csv
import gettext
import gzip
import io
import json
import resource
import struct
import sys
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from html.parser import HTMLParser
from itertools import accumulate
from pathlib import Path

import docx
import numpy as np
import openpyxl
import polib
import scipy.io
import scipy.sparse
import srt
import wn.lmf
from markdown_it import MarkdownIt
from translate.storage import tmx, xliff
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter


def complete(segments: Iterable[Sequence[str]]) -> int:
    """The number of segments with text on every side."""
    return sum(map(all, segments))


def lines(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return sum(not line.isspace() for line in file)


def pairs(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return complete(line.rstrip().split(" ||| ") for line in file)


def table(path: Path) -> int:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return complete(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t")) - 1


def json_lines(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return complete((row["qaa"], row["qab"]) for row in map(json.loads, file))


def opus(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        sides = [io.TextIOWrapper(archive.open(name), encoding="utf-8") for name in archive.namelist()]
        return complete(zip(*sides, strict=True))


class Page(HTMLParser):
    def __init__(self, html: bytes) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.feed(html.decode())

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def web_archive(path: Path) -> int:
    with path.open("rb") as file:
        return complete(["".join(Page(one.content_stream().read()).parts)] for one in ArchiveIterator(file))


def markdown(path: Path) -> int:
    blocks = MarkdownIt().parse(path.read_text(encoding="utf-8"))
    return complete([["".join(token.content for block in blocks for token in block.children or [])]])


def subtitles(path: Path) -> int:
    return complete([["\n".join(cue.content for cue in srt.parse(path.read_text(encoding="utf-8")))]])


def word(path: Path) -> int:
    return complete([["\n".join(paragraph.text for paragraph in docx.Document(str(path)).paragraphs)]])


def workbook(path: Path) -> int:
    return complete(openpyxl.load_workbook(path, read_only=True).active.values) - 1


def compiled(path: Path) -> int:
    with path.open("rb") as file:
        return complete(vars(gettext.GNUTranslations(file))["_catalog"].items())


def units(store: type, path: Path) -> int:
    return complete((unit.source, unit.target) for unit in store(path.read_bytes()).units)


def lmf(path: Path) -> int:
    return len(wn.lmf.load(path, progress_handler=None)["lexicons"][0]["synsets"])


def omw(path: Path) -> int:
    synsets: dict[str, list[list[str]]] = {}
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        synset, *cells = line.split("\t")
        synsets.setdefault(synset, []).append(cells)
    return len(synsets)


def database(path: Path) -> int:
    records = (line.partition(" | ") for line in path.read_text(encoding="utf-8").splitlines())
    return len({head[:8]: (head.split(), gloss.split('; "')) for head, _, gloss in records})


PEERS: dict[str, tuple[str, Callable[[Path], int]]] = {
    ".txt": ("open", lines),
    ".pairs": ("str.split", pairs),
    ".tsv": ("csv", table),
    ".csv": ("csv", table),
    ".gz": ("gzip+csv", table),
    ".zip": ("zipfile", opus),
    ".jsonl": ("json", json_lines),
    ".html": ("html.parser", lambda path: complete([["".join(Page(path.read_bytes()).parts)]])),
    ".md": ("markdown-it-py", markdown),
    ".srt": ("srt", subtitles),
    ".po": ("polib", lambda path: complete((one.msgid, one.msgstr) for one in polib.pofile(str(path)))),
    ".mo": ("gettext", compiled),
    ".xlsx": ("openpyxl", workbook),
    ".docx": ("python-docx", word),
    ".warc": ("warcio+html.parser", web_archive),
    ".tmx": ("translate-toolkit", lambda path: units(tmx.tmxfile, path)),
    ".xlf": ("translate-toolkit", lambda path: units(xliff.xlifffile, path)),
    ".xml": ("wn", lmf),
    ".tab": ("str.split", omw),
    ".noun": ("str.split", database),
    ".mtx": ("SciPy", lambda path: scipy.io.mmread(path).tocsr().nnz),
    ".npz": ("SciPy", lambda path: scipy.sparse.load_npz(path).nnz),
    ".npy": ("SciPy", lambda path: scipy.sparse.csr_array(np.load(path)).nnz),
}


def read(path: Path) -> None:
    """Prints the count, the best time of three reads, the peak memory and the reader."""
    name, reader = PEERS[path.suffix]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        count = reader(path)
        times.append(time.perf_counter() - start)
    print(count, min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024, name)


LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="l" label="l" language="qaa" email="" license="" version="1">
{}</Lexicon></LexicalResource>
"""
ENTRY = """<LexicalEntry id="w{0}">
  <Lemma writtenForm="{1}" partOfSpeech="n"/>
  <Sense id="s{0}" synset="l-{0}-n"/>
</LexicalEntry>
"""
SYNSET = """<Synset id="l-{0}-n" ili="" partOfSpeech="n">
  <Definition>{2}</Definition>
  <Example>{3}</Example>
</Synset>
"""


def write_lexicons(directory: Path, pairs: Iterable[Sequence[bytes]]) -> None:
    """Makes a synset of each pair of sentences: an offset, a word, a definition and an example."""
    synsets = [(f"{n:08}", a.split()[0].decode(), a.decode(), b.decode()) for n, (a, b) in enumerate(pairs)]

    def each(template: str) -> str:
        return "".join(template.format(*synset) for synset in synsets)

    rows = each("{0}-n\tlemma\t{1}\n{0}-n\tdef\t0\t{2}\n{0}-n\texe\t0\t{3}\n")
    (directory / "l.xml").write_text(LMF.format(each(ENTRY) + each(SYNSET)), "utf-8")
    (directory / "l.tab").write_text("# l\tqaa\t\t\n" + rows, "utf-8")
    (directory / "l.noun").write_text(each('{0} 03 n 01 {1} 0 000 | {2}; "{3}"\n'), "utf-8")


def write_catalogue(path: Path, pairs: Sequence[Sequence[str]]) -> None:
    """Writes a gettext MO file. polib's writer takes quadratic time."""
    messages = {f"{number}\x04{source}": target for number, (source, target) in enumerate(pairs)}
    messages[""] = "Language: qab\nContent-Type: text/plain; charset=UTF-8\n"
    keys = sorted(messages)
    texts = [text.encode() for text in keys + [messages[key] for key in keys]]
    starts = accumulate((len(text) + 1 for text in texts), initial=28 + 8 * len(texts))
    table = b"".join(struct.pack("<2I", len(text), next(starts)) for text in texts)
    header = struct.pack("<7I", 0x950412DE, 0, len(keys), 28, 28 + 8 * len(keys), 0, 0)
    path.write_bytes(header + table + b"\0".join(texts) + b"\0")


def write_documents(directory: Path, pairs: Sequence[Sequence[str]]) -> None:
    """Makes a row and a paragraph of each pair, and a web page of every 20."""
    book, document = openpyxl.Workbook(write_only=True), docx.Document()
    sheet, end = book.create_sheet(), document.add_paragraph()
    sheet.append(["qaa", "qab"])
    for source, target in pairs:
        sheet.append([source, target])
        end.insert_paragraph_before(source).add_run(" " + target).italic = True
    book.save(directory / "c.xlsx")
    document.save(str(directory / "c.docx"))
    with (directory / "c.warc").open("wb") as file:
        archive = WARCWriter(file, gzip=False)
        for start in range(0, len(pairs), 20):
            page = "".join(f"<p>{a} <em>{b}</em></p>\n" for a, b in pairs[start : start + 20])
            url, payload = f"http://example.org/{start}", io.BytesIO(page.encode())
            archive.write_record(
                archive.create_warc_record(url, "resource", payload, warc_content_type="text/html")
            )


def derive(directory: Path) -> None:
    """Writes the files that other programs usually make."""
    matrix = scipy.io.mmread(directory / "m.mtx").tocsr()
    scipy.sparse.save_npz(directory / "m.npz", matrix)
    np.save(directory / "m.npy", matrix.data.reshape(-1, 500))
    text = (directory / "c.tsv").read_bytes()
    (directory / "c.tsv.gz").write_bytes(gzip.compress(text, 1))
    header, *rows = (line.split(b"\t") for line in text.splitlines())
    write_lexicons(directory, rows)
    pairs = [[cell.decode() for cell in row] for row in rows]
    write_catalogue(directory / "c.mo", pairs)
    write_documents(directory, pairs)
    with zipfile.ZipFile(directory / "c.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for side, language in enumerate(header):
            archive.writestr(f"c.qaa-qab.{language.decode()}", b"\n".join(row[side] for row in rows))


if __name__ == "__main__":
    {"read": read, "derive": derive}[sys.argv[1]](Path(sys.argv[2]))
