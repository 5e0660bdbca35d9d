"""Checks a person's answers and adds them to the manifest: all of them, or none."""

import getpass
from collections.abc import Callable, Mapping, Sequence

from classify_route.routing.files.problems import refusal
from classify_route.routing.gate.memory import ended_by_setting_aside, to_save
from classify_route.routing.manifest.decisions import REGROUPINGS, Action, Decision, name_of
from classify_route.routing.result import Result
from classify_route.routing.review import regrouping
from classify_route.routing.review.choosing import cannot_take_a_type as cannot_take_a_type
from classify_route.routing.review.choosing import choose, choose_field, vouch, waive_transcript
from classify_route.routing.review.effects import freed_file, shape_of
from classify_route.routing.review.history import is_a_reversal, undo
from classify_route.routing.review.releasing import release, restrict
from classify_route.routing.review.replies import DecisionWriter, NewDecision
from classify_route.routing.review.replies import Reply as Reply
from classify_route.routing.session import Session
from classify_route.routing.values.errors import InputError, NoSuchItem

_CHECKS: Mapping[Action, Callable[[Reply, DecisionWriter], list[NewDecision]]] = {
    Action.TYPE: choose,
    Action.STRUCTURE: choose,
    Action.SPOT_CHECK: choose,
    Action.RELEASE: release,
    Action.RESTRICT: restrict,
    Action.UNDO: undo,
    Action.SPLIT: regrouping.split,
    Action.JOIN: regrouping.join,
    Action.VERSION_OF: regrouping.version_of,
    Action.SET_ASIDE: regrouping.set_aside,
    Action.NO_TRANSCRIPT: waive_transcript,
    Action.WHOLE: vouch,
    Action.SEND_FIELD: choose_field,
    Action.KEEP_FIELD: choose_field,
}


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def apply_replies(
    session: Session, replies: Sequence[Reply], who: str, along_with: Decision | None = None
) -> list[NewDecision]:
    """Returns the decisions that were added. An answer that would change nothing adds none."""
    writer = DecisionWriter(session.result, who, along_with)
    writer.read_ahead(replies)
    added, problems = [], []
    for reply in replies:
        try:
            added += _CHECKS[reply.action](reply, writer)
        except InputError as error:
            message = error.lack if isinstance(error, NoSuchItem) else str(error)
            problems.append(f"{reply.place}: {message}" if reply.place else str(error))
    if problems:
        raise refusal(problems)
    return apply_decisions(session, added)


def apply_decisions(session: Session, added: list[NewDecision]) -> list[NewDecision]:
    """Refuses a regrouping that would free a restricted file, and drops one that does nothing."""
    before = session.result
    actions = {decision["action"] for decision in added}
    if all(map(is_a_reversal, added)):
        _forget_what_spread(added, before)
        session.add_decisions(added)
        return added
    session.add_decisions(added)
    ended = {source for source, _ in ended_by_setting_aside(added)}
    moves_files = actions.intersection((*REGROUPINGS, Action.LAYOUT))
    if moves_files and (file := freed_file(before, session.result, ended)):
        session.reopen()
        raise InputError(f'that would lift the restriction on "{file}". Release it first.')
    only_regroups = added and actions.issubset((Action.STRUCTURE, *REGROUPINGS))
    if only_regroups and shape_of(before) == shape_of(session.result):
        session.reopen()
        return []
    if moves_files or Action.STRUCTURE in actions:
        _note_what_spread(added, before, session.result)
    return added


def _note_what_spread(added: Sequence[NewDecision], before: Result, after: Result) -> None:
    """A file that is merged with a closed one is remembered as closed, until that is undone."""
    closed = {(pair.clause.key, pair.fingerprint) for pair in before.decided.memory}
    new = [p for p in after.decided.memory if (p.clause.key, p.fingerprint) not in closed]
    if new:
        next(each for each in added if not is_a_reversal(each))["spread"] = [p.digest for p in new]


def _forget_what_spread(reversals: Sequence[Decision], run: Result) -> None:
    withdrawn = {each.get("withdraws") for each in reversals}
    spreading = [d for d in run.decided.answers.all if "spread" in d and name_of(d) in withdrawn]
    if spread := {digest for decision in spreading for digest in decision["spread"]}:
        memory = [pair for pair in run.decided.memory if pair.digest not in spread]
        run.setting.manifest.set_list("restrictions", to_save(memory))
