#!/usr/bin/env python3
"""What each line of commands.toml does, as calls to the Python module. That plan times this script
beside the command line.

    commands.py --threads=2 --seed=0 words en=en.txt id=id.txt
"""

import csv
import os
import sys
from typing import Any, NoReturn


def skip(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(77)


try:
    import crosslsa
except ImportError as missing:
    skip(f"{missing.name} is not installed")


def side(word: str) -> tuple[str, str]:
    language, _, path = word.partition("=")
    return language, path


def show(columns: dict[str, list[Any]]) -> None:
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))


def main(arguments: list[str]) -> None:
    flags = dict(side(word) for word in arguments if word.startswith("--"))
    threads, seed, doc_ids = int(flags["--threads"]), int(flags["--seed"]), flags.get("--doc-ids")
    match [word for word in arguments if not word.startswith("--")]:
        case ["words", *sides]:
            corpus, method = dict(map(side, sides)), flags.get("--method")
            show(crosslsa.words(corpus, doc_ids=doc_ids, method=method, seed=seed, threads=threads))
        case ["identify", *sides]:
            show(crosslsa.identify(*map(side, sides), seed=seed, threads=threads))
        case ["pair", source, target]:
            show(crosslsa.pair(side(source), side(target), threads=threads))
        case ["align", *sides]:
            show(crosslsa.align(dict(map(side, sides)), seed=seed, threads=threads))
        case ["clean" | "links" | "glossary" as command, *sides]:
            show(getattr(crosslsa, command)(dict(map(side, sides)), threads=threads))
        case ["harvest", *sides, "-o", memory]:
            langs = flags["--langs"].split(",")
            crosslsa.harvest(*map(side, sides), langs=langs, output=memory, seed=seed, threads=threads)
        case ["index", model, *sides, "-o", path]:
            crosslsa.index(crosslsa.load(model), *map(side, sides), threads=threads).save(path)
        case ["train", *sides, "-o", model]:
            crosslsa.train(dict(map(side, sides)), doc_ids=doc_ids, seed=seed, threads=threads).save(model)
        case ["search", model, queries, documents]:
            show(crosslsa.search(crosslsa.load(model), side(queries), side(documents), threads=threads))
        case ["concepts", model, source, target, dictionary]:
            lexicons = side(source), side(target)
            show(crosslsa.concepts(crosslsa.load(model), *lexicons, dictionary=dictionary, threads=threads))
        case ["svd", matrix, "-o", directory]:
            # Imported here, so that the other lines do not pay for them.
            import numpy as np
            import scipy.io

            factors = crosslsa.svds(scipy.io.mmread(matrix), flags["--rank"], seed=seed, threads=threads)
            os.mkdir(directory)
            for name, factor in zip(("u", "s", "vt"), factors, strict=True):
                np.save(os.path.join(directory, name), factor)
        case ["info", model]:
            info = crosslsa.load(model).info
            show({"property": list(info), "value": list(info.values())})
        case ["matrix" | "export" as command, *_]:
            skip(f"the module has no `{command}`")
        case _:
            sys.exit("this is no line of commands.toml")


if __name__ == "__main__":
    main(sys.argv[1:])
