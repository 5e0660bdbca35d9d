"""Routing from Python."""

from os import PathLike
from pathlib import Path

from classify_route.routing.options import Options
from classify_route.routing.reporter import Reporter
from classify_route.routing.rows import Row
from classify_route.routing.run import Run


def route(source: str | PathLike[str], options: Options | None = None) -> list[Row]:
    """Does what `classify-route route SOURCE` does, and prints nothing.

    Raises InputError, with nothing changed, where the command would exit 2.
    """
    return Run(Path(source), options or Options(), Reporter()).save().rows
