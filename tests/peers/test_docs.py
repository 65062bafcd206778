"""The manual can be followed literally.

The `console`, `sh`, `bash` and `python` blocks of a page run in its order, in the directory that
`crosslsa demo` writes. CONTRIBUTING.md explains the comments that may stand before a block.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import unquote

import pytest
from conftest import BINARY, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>(?:(?!-->).)*?)\s*-->\n)?```(?P<language>\w*)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
SHELLS = ("bash", "console", "sh")
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?")
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
# Another program's arguments, as far as the end of the command or the crosslsa that it starts.
OTHER_TOOL = re.compile(
    r"(?:\b(?:cargo|git|mpirun|parallel|pip|pytest|python3?)|#SBATCH) (?:(?! crosslsa(?:-mpi)? )[^`\n])*"
)
NEVER_RUN = re.compile(r"\b(?:apt-get|cargo|curl|git|mpirun|pip|sudo) ")
IN_CHECKOUT = re.compile(r"(?<![\w/.-])(?:\.ci|benches|crates|plugins|tests)/[\w./-]*\w")

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@pytest.fixture(scope="module")
def bash(tmp_path_factory):
    """Runs a script with `crosslsa` and this Python on the PATH. Both streams come back as `stdout`."""
    directory = tmp_path_factory.mktemp("bin")
    (directory / "crosslsa").symlink_to(BINARY.resolve(strict=True))
    path = os.pathsep.join([str(directory), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "BUILT": str(BINARY.parent)}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}

    def run(script, cwd=directory):
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        at_home = {**environment, "HOME": str(cwd)}
        return subprocess.run(command, cwd=cwd, env=at_home, encoding="utf-8", timeout=300, **streams)

    return run


@pytest.fixture(scope="module")
def flags(bash):
    """The flags of each command, by its words: `()`, `("eval",)`, `("eval", "words")` and so on."""
    found, waiting = {}, [()]
    while waiting:
        command = waiting.pop()
        text = bash(f"crosslsa {' '.join(command)} --help").stdout
        found[command] = set(re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", text, re.MULTILINE))
        listed = re.split(r"^(?:Arguments|Options|Every command):", text, flags=re.MULTILINE)[0]
        waiting += [(*command, name) for name in re.findall(r"^  (?!help )(\w+)", listed, re.MULTILINE)]
    return found


def steps(block):
    """Each command that `block` stands for, with the output that the page shows for it."""
    mark, language, code = block.groups("")
    match mark.partition(": "):
        case ("not run", _, reason) if reason:
            return
        case ("given", _, commands):
            yield commands, ""
        case ("needs CROSSLSA_DATA", "", ""):
            if "CROSSLSA_DATA" not in os.environ:
                return
            yield 'ln -sf "$CROSSLSA_DATA"/*/ .', ""
        case _:
            assert not mark, f"this is no mark: {mark}"
    if language == "console":
        assert code.startswith("$ "), f"a console block starts with a command:\n{code}"
        # A backslash continues a line.
        yield from re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE)
    elif language == "python":
        yield f"python -c {shlex.quote(code)}", ""
    elif language in SHELLS:
        yield code, ""


def shell_text(path):
    """A page without its blocks in other languages, and with continued lines joined."""
    text = path.read_text(encoding="utf-8").replace("\\\n", "")
    return BLOCK.sub(lambda block: block["code"] if block["language"] in SHELLS else "", text)


def commands(path):
    """The lines of a page's shell blocks, whether they run or not, without comments or output."""
    for block in BLOCK.finditer(path.read_text(encoding="utf-8").replace("\\\n", "")):
        if block["language"] in SHELLS:
            prompt = r"\$ " if block["language"] == "console" else ""
            yield from re.findall(rf"^{prompt}([^#\n]+)", block["code"], re.MULTILINE)


def masked(output):
    """The lines without their numbers, which vary by processor, or the padding that follows from those."""
    return [" ".join(NUMBER.sub("#", line).split()) for line in output.splitlines() if line.strip()]


def shows(shown, output):
    """Whether `shown` is `output`. A page may leave out all of a command's notes."""
    wanted, lines = masked(shown), masked(output)
    if not any(line.startswith("note:") for line in wanted):
        lines = [line for line in lines if not line.startswith("note:")]
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line + "\n") for line in wanted)
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines)) is not None


def prose(path):
    return BLOCK.sub("", path.read_text(encoding="utf-8"))


def anchors(path):
    """The ids that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_examples_print_what_the_page_shows(path, bash, tmp_path):
    found = [step for block in BLOCK.finditer(path.read_text(encoding="utf-8")) for step in steps(block)]
    if not found:
        pytest.skip("no block to run")
    for command, _ in found:
        assert not NEVER_RUN.search(command), f"mark this as `not run`, with the reason: {command}"
    # One shell for the page keeps `cd` and `export`. A NUL ends the output of each step that succeeds.
    found.insert(0, ("crosslsa demo\ncd crosslsa-demo", ""))
    done = bash("".join(f"{command}\n[ $? = 0 ]\nprintf '\\0'\n" for command, _ in found), tmp_path)
    *outputs, rest = done.stdout.split("\0")
    assert done.returncode == 0, f"$ {found[len(outputs)][0]}\n{rest}"
    for (command, shown), output in zip(found, outputs, strict=True):
        assert not shown.strip() or shows(shown, output), f"$ {command}\n{output}\nThe page shows:\n{shown}"


@each_page
def test_commands_name_what_exists(path, flags):
    manifests = [ROOT / "Cargo.toml", *ROOT.glob("crates/*/Cargo.toml"), *ROOT.glob("plugins/*/Cargo.toml")]
    packages = {tomllib.loads(file.read_text(encoding="utf-8"))["package"]["name"] for file in manifests}
    for line in commands(path):
        assert all((ROOT / name).exists() for name in IN_CHECKOUT.findall(line)), line
        for first, second in re.findall(r"(?<![\w/-])(?<!-p )crosslsa(?:-mpi)? (\w+) *(\S*)", line):
            # `bench` has subcommands, and takes a plan in their place.
            is_group = first != "bench" and any(known[:-1] == (first,) for known in flags)
            assert ((first, second) if is_group else (first,)) in flags, line
        if "cargo " in line:
            assert set(re.findall(r" -p (\S+)", line)) <= packages, line
            assert all((ROOT / "tests" / name).exists() for name in re.findall(r" --test (\S+)", line)), line


@each_page
def test_links_resolve(path):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(path)):
        name, _, anchor = unquote(link).partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_flags_exist(path, flags):
    text = shell_text(path)
    foreign = FLAG.findall(" ".join(OTHER_TOOL.findall(text)))
    assert set(FLAG.findall(text)).difference(foreign, *flags.values()) == set()
    # In a command line, a flag must be that command's own.
    for line in re.findall(r"\bcrosslsa(?:-mpi)? ([^`|&;\n]*)", text):
        words = tuple(line.split())
        command = max((known for known in flags if words[: len(known)] == known), key=len)
        assert not command or set(FLAG.findall(line)) <= flags[command], line


def test_only_numbers_notes_and_marked_lines_may_differ():
    output = "word  score\nrain  0.9100\nsnow  1e-3\nnote: 2 words\n"
    assert shows("word score\nrain 0.5\n...\n", output)
    assert shows("...\nsnow 7\nnote: 3 words\n", output)
    assert not shows("word score\nrain 0.91\n", output)
    assert not shows("word score\nhail 0.91\n...\n", output)
    assert not shows("...\nnote: 2 terms\n", output)
