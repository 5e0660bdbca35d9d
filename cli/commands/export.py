"""export: a run as METS files, or as the lab's own sheet."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from classify_route.cli import flags
from classify_route.cli.flags import ManifestArgument, with_flags
from classify_route.cli.summary import recalls_of, tally
from classify_route.cli.terminal import Terminal, show
from classify_route.routing.result import Result
from classify_route.routing.session import reading_run
from classify_route.routing.values.options import Options
from classify_route.routing.values.sentences import counted


class Export(StrEnum):
    METS = "mets"
    SHEET = "sheet"


@with_flags(*flags.RUNNING)
def export(
    manifest: ManifestArgument,
    *,
    options: Options,
    terminal: Terminal,
    kind: Annotated[
        Export,
        Option("--as", help="A METS file for each whole, or your sheet with each row's route."),
    ],
    output: Annotated[
        Path, Option("-o", "--output", help="A folder for METS, or a .csv, .tsv or .xlsx file.")
    ],
) -> None:
    """Write each whole as METS, or return your sheet with the routes in new columns.

    Example: `classify-route export manifest.json --as mets -o mets`
    """
    with reading_run(manifest, options, terminal) as run:
        if kind is Export.METS:
            _as_mets(run, output, terminal)
        else:
            _as_sheet(run, output, terminal)
        if recalls := recalls_of(run):
            terminal.say(f"Recalls: {recalls}")


def _as_mets(run: Result, folder: Path, terminal: Terminal) -> None:
    from classify_route.routing.outputs.mets_folder import export_mets

    done = export_mets(run, folder)
    if done.of_other_runs:
        others = counted(done.of_other_runs, "METS file")
        terminal.warn([f"{folder} also has {others} from another manifest, left unchecked."])
    left_out = tally(done.withheld) or "none"
    show(f"Wrote {counted(done.written, 'METS file')} in {folder}. Wholes left out: {left_out}.")
    if done.removed:
        show(f"Removed {counted(done.removed, 'earlier file')}, of wholes now held or gone.")


def _as_sheet(run: Result, path: Path, terminal: Terminal) -> None:
    from classify_route.routing.outputs.sheet import export_sheet

    done = export_sheet(run, path)
    if done.is_flattened:
        lost = "other worksheets, comments or merged cells, and any restriction in them"
        terminal.warn([f"{path} has no place for {lost}. An .xlsx file keeps them."])
    if done.works_without_rows:
        works = counted(done.works_without_rows, "work")
        terminal.warn([f"The sheet has no row for {works}. `route --format csv` lists every item."])
    show(f"Wrote {path}, with the routes of {counted(done.items, 'item')}.")
    if run.decided.restrictions:
        show("It has your restricted rows too, so keep it as you keep your own sheet.")
