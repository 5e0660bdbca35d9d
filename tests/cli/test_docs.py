"""The manual is true: its commands run, and it leaves nothing out.

`sh` and `python` blocks are run. `bash` blocks set up, wait for a person or name the reader's own
files, so only their options are checked.
"""

import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from making import CHECKOUT, EXAMPLES, write

from classify_route.cli.app import build

PAGES = {path.name: path for path in [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]}
TOP = typer.main.get_command(build())


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.M | re.S)


def options_of(command):
    return {name for each in command.params for name in each.opts if name.startswith("-")}


@pytest.mark.parametrize("page", sorted(name for name in PAGES if blocks(name, "sh")))
def test_the_commands_run_as_written(cr, need, page):
    script = "\n".join(blocks(page, "sh"))
    need("transcribe" not in script or find_spec("whisper"), "the transcribe extra")
    need("jq " not in script or shutil.which("jq"), "jq")
    shutil.copytree(EXAMPLES, "examples")
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for program in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", program], check=True)
    if "transcribe" in script:
        assert "3 transcribed" in done.stderr and "5 jobs. Left out: 1 restricted" in done.stderr


def test_the_commands_that_cannot_be_run_have_real_options():
    texts = [text for page in PAGES for kind in ("bash", "yaml") for text in blocks(page, kind)]
    lines = re.findall(r"(?:^|run: )classify-route (.*)", "\n".join(texts), re.M)
    assert len(lines) > 8
    for words in (shlex.split(line, comments=True) for line in lines):
        command = TOP.commands.get(words[0], TOP.commands["route"])
        assert {word for word in words if word.startswith("--")} <= options_of(command), words


def test_the_readme_shows_what_make_run_prints(cr, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    shutil.copytree(EXAMPLES, "examples")
    (arguments,) = re.findall(r"/classify-route (.*)", (CHECKOUT / "Makefile").read_text())
    assert cr(*arguments.split()).out == blocks("README.md", "text")[0]


def test_every_command_and_option_is_documented():
    table, shared = PAGES["commands.md"].read_text().split("## Shared options")
    assert all(f"`{name}`" in table for name in options_of(TOP))
    for name, command in TOP.commands.items():
        (row,) = re.findall(rf"^\| `{name}[ `].*", table, re.M)
        named = set(re.findall(r"`(--?[\w-]+)", row))
        assert named <= options_of(command) <= named | set(re.findall(r"\| `(--[\w-]+)", shared))
        assert "Example: `classify-route" in command.help


def test_the_sample_files_are_valid(cr):
    for number, text in enumerate(blocks("local-rules.md", "toml")):
        cr("validate", write(f"{number}/a.toml", text))
    for name, text in zip(("manifest", "profile"), blocks("manifest.md", "json"), strict=True):
        cr("validate", write(f"{name}.json", text))


def test_the_messages_on_the_errors_page_are_real():
    source = "".join(
        p.read_text() for f in ("cli", "routing") for p in (CHECKOUT / f).rglob("*.py")
    )
    cells = re.findall(r"^\| (`.*?) \|", PAGES["errors.md"].read_text(), re.M)
    assert [
        text for cell in cells for text in re.findall("`(.*?)`", cell) if text not in source
    ] == []


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        path = Path(PAGES[page].parent, target) if target else PAGES[page]
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.M) if anchor else [""]
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor
