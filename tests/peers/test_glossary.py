"""What `glossary` writes, as translate-toolkit reads it."""

from pathlib import Path

import pytest
from translate.storage import csvl10n, omegat, tbx

DEMO = Path(__file__).resolve().parents[2] / "crates/crosslsa/demo"
AWKWARD = ' ("R&D", <b>; é)'


@pytest.mark.parametrize(
    ("name", "store"),
    [("terms.tbx", tbx.tbxfile), ("terms.csv", csvl10n.csvfile), ("terms.tsv", omegat.OmegaTFile)],
)
def test_each_format_holds_the_entries_and_their_examples(crosslsa, tmp_path, name, store):
    for side in ("en.txt", "id.txt"):
        lines = (DEMO / side).read_text("utf-8").splitlines()
        (tmp_path / side).write_text("".join(line + AWKWARD + "\n" for line in lines), "utf-8")
    rows = crosslsa("glossary", "en=en.txt", "id=id.txt")
    crosslsa("glossary", "en=en.txt", "id=id.txt", "-o", name)

    units = store.parsefile(str(tmp_path / name)).units
    assert len(rows) > 100
    assert [(unit.source, unit.target) for unit in units] == [(row["source"], row["target"]) for row in rows]
    for unit, row in zip(units, rows, strict=True):
        if name == "terms.tbx":
            example = unit.xmlelement.findtext("langSet/tig/descrip")
        else:
            example = unit.getcontext() if name == "terms.csv" else unit.getnotes()
        assert row["source_text"] in example
