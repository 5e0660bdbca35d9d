import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from making import CHECKOUT, EXAMPLES

SOURCE = ("cli", "prompts", "routing", "schemas")


def output(*arguments):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(not os.environ.get("CI"), reason="builds and installs the wheel; set CI=true")
def test_the_wheel_routes_outside_the_checkout(cr, encoder):
    for name in SOURCE:
        shutil.copytree(
            CHECKOUT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, "source")
    expected = {
        f"classify_route/{p.relative_to('source')}" for p in Path("source").glob("*/**/*.*")
    }
    output(sys.executable, "-m", "build", "--wheel", "--outdir", ".", "source")
    (wheel,) = Path().glob("*.whl")
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name
    } == expected

    output(sys.executable, "-m", "venv", "fresh")
    output("fresh/bin/pip", "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", wheel)
    absent = "import importlib.util as u; print(*map(u.find_spec, ['cli', 'schemas', 'torch']))"
    assert output("fresh/bin/python", "-I", "-c", absent) == "None None None\n"
    screen = output(
        "fresh/bin/classify-route", EXAMPLES / "civil-war/manifest.json", "-o", "m.json"
    )
    assert "classifier" in screen.partition("Decided by")[2].splitlines()[0]
    assert "Invent nothing" in output("fresh/bin/classify-route", "handoff", "m.json")
    output("fresh/bin/classify-route", "report", "m.json")
    shutil.rmtree("fresh")
