"""review, decide and release."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from classify_route.cli import flags
from classify_route.cli.flags import ManifestArgument, WhoOption, with_flags
from classify_route.cli.formats import csv_lines
from classify_route.cli.summary import recalls_of, typed
from classify_route.cli.terminal import Terminal, emit, show
from classify_route.routing.files.writing import write_output
from classify_route.routing.manifest.decisions import Action
from classify_route.routing.manifest.entry import Route
from classify_route.routing.result import Result
from classify_route.routing.review.causes import cause_with, replies_to
from classify_route.routing.session import Session, read_run
from classify_route.routing.values.errors import InputError
from classify_route.routing.values.options import Options
from classify_route.routing.values.sentences import counted

if TYPE_CHECKING:
    from classify_route.routing.review.replies import Reply

CauseOption = Annotated[
    str | None,
    Option("--cause", metavar="KEY", help="In place of ids: all that this cause holds."),
]

_MOST_SHOWN = 10
_NO_CHANGE = "That would change nothing, so no decision is kept."


@with_flags(*flags.RUNNING)
def review(
    manifest: ManifestArgument,
    *,
    options: Options,
    terminal: Terminal,
    sheet: Annotated[
        Path | None, Option("--csv", help="Write the questions to this sheet, and open no page.")
    ] = None,
    spot_check: Annotated[
        int, Option("--spot-check", min=0, help="Start with a blind check of this many routes.")
    ] = 0,
    seed: Annotated[int, Option("--seed", help="Which sample --spot-check draws.")] = 0,
    export_key: Annotated[
        Path | None,
        Option("--export-key", help="Write the spot checks' answers as a key for check."),
    ] = None,
    who: WhoOption = None,
    port: Annotated[int, Option("--port", min=0, max=65535, help="By default, a free one.")] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Look over a run, answer its holds and correct its routes, in the browser or in a sheet.

    Example: `classify-route review manifest.json`
    """
    if sheet or export_key:
        run = read_run(manifest, options, terminal)
        _export(run, sheet, export_key, terminal)
        return
    from classify_route.routing.review.previews import PreviewPool

    with PreviewPool(options.jobs) as previews:
        from classify_route.cli.pages.server import serve
        from classify_route.routing.review.answering import current_user
        from classify_route.routing.review.review import Review

        session = Session.of_manifest(manifest, options, terminal)
        session.save()
        opened = Review(session, who or current_user())
        terminal.warn(opened.warnings())
        serve(opened, previews, port, not no_browser, {"size": spot_check, "seed": seed})


def _export(run: Result, sheet: Path | None, key: Path | None, terminal: Terminal) -> None:
    from classify_route.routing.review.answer_sheet import HEADER, question_rows
    from classify_route.routing.review.spot_checks import spot_answers

    manifest = typed(run.setting.manifest.path)
    if sheet:
        count = _write_sheet(sheet, HEADER, question_rows(run), run)
        terminal.say(
            f"Wrote {counted(count, 'question')} to {sheet}. Fill in the type column, then run: "
            f"classify-route decide {manifest} --from {typed(sheet)}"
        )
    if key:
        answers = [(item.id, label) for item, label in spot_answers(run)]
        if not answers:
            raise InputError(f"{manifest}: has no spot checks. Run review with --spot-check 50.")
        count = _write_sheet(key, ("id", "label"), answers, run)
        terminal.say(f"Wrote {counted(count, 'answer')} to {key}.")


@with_flags(*flags.RUNNING)
def decide(
    manifest: ManifestArgument,
    items: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Ids or files.")] = None,
    *,
    options: Options,
    terminal: Terminal,
    cause: CauseOption = None,
    kind: Annotated[
        str | None, Option("--type", help="A form; for a folder, `compound`, `batch` or `pairs`.")
    ] = None,
    sheet: Annotated[Path | None, Option("--from", help="A sheet from `review --csv`.")] = None,
    master: Annotated[
        str | None, Option("--version-of", metavar="ID", help="Make them versions of this item.")
    ] = None,
    set_aside: Annotated[
        bool, Option("--set-aside", help="They are no works, or a record is to be left unread.")
    ] = False,
    no_transcript: Annotated[
        bool, Option("--no-transcript", help="Let these recordings go on without one.")
    ] = False,
    whole: Annotated[
        bool, Option("--whole", help="These files only seem cut short. Give --reason.")
    ] = False,
    send_field: Annotated[
        bool, Option("--send-field", help="These are fields or columns, and may go in jobs.")
    ] = False,
    keep_field: Annotated[
        bool, Option("--keep-field", help="These are fields or columns, and must stay here.")
    ] = False,
    reason: Annotated[str, Option("--reason", help="For --whole: how you know.")] = "",
    undo: Annotated[bool, Option("--undo", help="Withdraw each item's last decision.")] = False,
    encoding: Annotated[str | None, Option("--encoding", help="That sheet's encoding.")] = None,
    who: WhoOption = None,
) -> None:
    """Save a person's decision, and route again.

    Example: `classify-route decide manifest.json cw-0042 cw-0043 --type photograph`
    """
    from classify_route.routing.review.answer_sheet import read_replies
    from classify_route.routing.review.replies import Reply

    flags_by_action = {
        Action.TYPE: kind,
        Action.VERSION_OF: master,
        Action.SET_ASIDE: set_aside,
        Action.NO_TRANSCRIPT: no_transcript,
        Action.WHOLE: whole,
        Action.SEND_FIELD: send_field,
        Action.KEEP_FIELD: keep_field,
    }
    actions = [action for action, flag in flags_by_action.items() if flag]
    is_one_thing = len(actions) == 1 or (undo and not actions)
    is_for_items = items and is_one_thing and not (sheet or cause)
    is_for_a_cause = cause and len(actions) == 1 and not (items or sheet or undo)
    is_from_a_sheet = sheet and not (items or actions or undo or cause)
    if not (is_for_items or is_for_a_cause or is_from_a_sheet):
        raise InputError(
            "Give ids with one of --type, --version-of, --set-aside, --no-transcript, "
            "--send-field, --keep-field, --whole and "
            "--undo; or --cause in place of the ids; or give only --from and a sheet."
        )

    if reason and not whole:
        raise InputError("--reason goes with --whole. Leave it out.")

    def replies(run: Result) -> list[Reply]:
        if sheet:
            return read_replies(sheet, encoding, run)
        if cause:
            return replies_to(cause_with(cause, run), actions[0], kind or master or reason)
        names = dict.fromkeys(items or ())
        if undo:
            return [Reply(name, Action.UNDO, "".join(actions)) for name in names]
        return [Reply(name, actions[0], kind or master or reason) for name in names]

    _answer(Session.of_manifest(manifest, options, terminal), replies, who, terminal)


@with_flags(*flags.RUNNING)
def release(
    manifest: ManifestArgument,
    items: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Ids or files.")] = None,
    *,
    cause: CauseOption = None,
    reason: Annotated[str, Option("--reason", help="Why it may go on. This is kept on record.")],
    options: Options,
    terminal: Terminal,
    who: WhoOption = None,
) -> None:
    """Lift a restriction, for its present wording only.

    Example: `classify-route release manifest.json oh-3 --reason "Release form signed"`
    """
    from classify_route.routing.review.replies import Reply

    if bool(items) == bool(cause):
        raise InputError("Give the ids to release, or else --cause and a key from the summary.")

    def replies(run: Result) -> list[Reply]:
        if cause:
            return replies_to(cause_with(cause, run), Action.RELEASE, reason)
        return [Reply(name, Action.RELEASE, reason) for name in dict.fromkeys(items or ())]

    _answer(Session.of_manifest(manifest, options, terminal), replies, who, terminal)


@with_flags(*flags.RUNNING)
def restrict(
    manifest: ManifestArgument,
    items: Annotated[list[str], Argument(metavar="ID...", help="Ids or files.")],
    *,
    reason: Annotated[
        str, Option("--reason", help="Why it may not go on. This is kept on record.")
    ],
    options: Options,
    terminal: Terminal,
    who: WhoOption = None,
) -> None:
    """Hold an item for something that you see and no record says.

    Example: `classify-route restrict manifest.json ph-12 --reason "Shows a patient's chart"`
    """
    from classify_route.routing.review.replies import Reply

    replies = [Reply(name, Action.RESTRICT, reason) for name in dict.fromkeys(items)]
    save_replies(manifest, replies, options, who, terminal)


def save_replies(
    manifest: Path,
    replies: Sequence["Reply"],
    options: Options,
    who: str | None,
    terminal: Terminal,
) -> None:
    """Saves them, routes again, and says what came of it."""
    _answer(Session.of_manifest(manifest, options, terminal), lambda _: replies, who, terminal)


def _answer(
    session: Session,
    replies: Callable[[Result], Sequence["Reply"]],
    who: str | None,
    terminal: Terminal,
) -> None:
    from classify_route.routing.review.answering import apply_replies, current_user

    added: list[dict[str, Any]] = []

    def change() -> None:
        added[:] = apply_replies(session, replies(session.result), who or current_user())

    run = session.save(change)
    terminal.warn(filter(None, [run.decided.model_trouble, *run.stale_outputs()]))
    for name in list(dict.fromkeys(decision["item"] for decision in added))[:_MOST_SHOWN]:
        item = run.find(name)
        if item and name in item.versions:
            show(f"{name}: a version of {item.id}")
        elif item and item in run.rows and (route := run.found.entries[item].route):
            whole = run.rows[item].is_part_of
            place = f", in {whole}" if whole else ""
            parts = f", with {counted(len(item.parts), 'part')}" if item.parts else ""
            show(f"{name}{place}{parts}: {_outcome(route)}")
    held = sum(bool(row.hold) for row in run.rows.values())
    done = f"Saved {counted(len(added), 'decision')}." if added else _NO_CHANGE
    show(f"{done} {counted(held, 'item')} still held.")
    if recalls := recalls_of(run):
        show(f"Recalls: {recalls}")


def _outcome(route: Route) -> str:
    text = f"{route}: {route.reason}" if route.hold else str(route)
    if route.regenerate:
        text += ". If its record was made by the earlier route, regenerate it"
    return text


def _write_sheet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str]], run: Result
) -> int:
    lines = list(csv_lines(header, rows))
    if str(path) == "-":
        emit(lines)
    else:
        from classify_route.routing.review.answer_sheet import refuse_to_replace

        refuse_to_replace(path, run)
        # Without the byte order mark, Excel reads UTF-8 as another encoding.
        write_output(
            path, "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig"), run.inputs()
        )
    return len(lines) - 1
