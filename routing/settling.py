"""Decides each item in its place: forms pass down from wholes, and holds pass up from parts."""

from collections.abc import Sequence

from classify_route.routing.collection import Collection
from classify_route.routing.decisions import Answers, said
from classify_route.routing.evidence.probe import MISSING
from classify_route.routing.item import OUTSIDE, Item, Whole
from classify_route.routing.restricting import apply_restrictions, read_wording
from classify_route.routing.rules.case import Answer, Case, Policy, Stated
from classify_route.routing.rules.decide import decide, within_policy
from classify_route.routing.rules.local_rules import Subject
from classify_route.routing.rules.rulebook import RECORDINGS, Rulebook
from classify_route.routing.rules.wholes import stated_form
from classify_route.routing.subjects import subject_of
from classify_route.routing.verdict import COMPOUND, Finding, Hold, Step, Verdict
from classify_route.routing.wording import listed

RESCANNED = "the file has changed since it was decided"
ONE_WORK_OR_MANY = "is this numbered run one work, or a batch?"


class Settler:
    def __init__(self, collection: Collection, rules: Rulebook, policy: Policy) -> None:
        self._collection, self._rules, self._policy = collection, rules, policy
        self._answers = Answers()

    def settle(self, items: Sequence[Item], answers: Answers) -> None:
        """May be called again after an answer or a look. Only what that touches is redone."""
        self._answers = answers
        for item in items:
            if item.parent is None:
                self._settle(item, None)
        apply_restrictions(items, answers)

    def _settle(self, item: Item, stated: Stated | None) -> None:
        answer = None
        if item in self._answers.by_item and (
            chosen := self._answers.of(item, "type", "spot_check")
        ):
            answer = Answer(chosen[-1]["value"], said(chosen[-1]))
        if item.whole:
            verdict = self._of_whole(item, item.whole, Case(self._subject(item), answer, stated))
        else:
            verdict = self._of_work(item, answer, stated)
        if item.problem:
            hold, reason = item.problem
            verdict = verdict.held(hold, reason, reason.partition(":")[0])
        if not answer and (earlier := self._answers.outdated.get(item)):
            changed = f"its file has changed since {said(earlier)}"
            is_plain = verdict.decided_by in (Step.OVERRIDE, Step.SIGNAL)
            stands = item.whole or (is_plain and verdict.content_type == earlier["value"])
            if verdict.hold or stands or earlier["action"] != "type":
                verdict = verdict.remarking(changed)
            else:
                kinds = tuple(dict.fromkeys([*verdict.candidates, earlier["value"]]))
                verdict = verdict.held(Hold.FORM, f"{changed}; now {verdict.reason}", RESCANNED)
                verdict = verdict._replace(content_type=None, candidates=kinds)
        item.verdict = verdict.remarking(*item.warnings) if item.warnings else verdict

    def _subject(self, item: Item) -> Subject:
        subject = subject_of(item, self._collection)
        if item.clauses is None:
            read_wording(item, subject, self._collection, self._rules)
        return subject

    def _of_work(self, item: Item, answer: Answer | None, stated: Stated | None) -> Verdict:
        asked = (answer, stated, item.picture) if answer or stated or item.picture else ()
        if item.own_verdict is None or asked != item.asked:
            case = Case(self._subject(item), answer, stated, item.picture)
            own = Verdict((), "") if item.problem else decide(case, self._rules, self._policy)
            item.own_verdict, item.asked = own, asked
        verdict, front = item.own_verdict, item.front.own_verdict if item.front else None
        if front is None or answer or Hold.FAULT in (verdict.hold, front.hold):
            return verdict
        if verdict.decided_by is Step.OVERRIDE and front.decided_by is not Step.PERSON:
            return verdict
        reason = f"a back takes the form of its front, where {front.reason}"
        findings = (Finding(front.decided_by or Step.HINT, reason),)
        return front._replace(reason=reason, findings=findings, remarks=(), uses_picture=False)

    def _of_whole(self, item: Item, whole: Whole, case: Case) -> Verdict:
        stated = case.stated
        if not whole.tentative:
            stated = stated_form(case, self._is_mixed(item), self._rules)
        for part in item.parts:
            self._settle(part, stated)
        findings = [Finding(whole.step, whole.reason)]
        reason, step = whole.reason, whole.step
        if stated and stated is not case.stated:
            findings.append(Finding(stated.step, stated.hint.reason))
            if stated.step in (Step.PERSON, Step.OVERRIDE):
                reason = f"{reason}; {stated.hint.reason}"
                step = Step.PERSON if stated.step is Step.PERSON else step
        verdict = Verdict((COMPOUND,), reason, COMPOUND, step, findings=tuple(findings))
        if whole.tentative:
            return self._asked_or_dissolved(item, verdict)
        if missing := [part.file or part.id for part in item.parts if _is_missing(part)]:
            cause = "a declared file is missing"
            return verdict.held(Hold.FAULT, f"{cause}: {listed(missing, 'and', 3)}", cause)
        if item.parts and all(
            part.page and part.hidden and part.verdict.hold for part in item.parts
        ):
            page = item.parts[0].verdict
            unknown = verdict.held(page.hold or Hold.FORM, f"{reason}; {page.reason}", page.cause)
            return unknown._replace(candidates=page.candidates)
        return within_policy(verdict, self._rules, self._policy)

    def _asked_or_dissolved(self, item: Item, verdict: Verdict) -> Verdict:
        documents = sum(part.verdict.content_type == "document" for part in item.parts)
        item.hidden = 2 * documents <= len(item.parts)
        if item.hidden:
            return verdict
        reason = f"{documents:,} of its {len(item.parts):,} numbered files are documents"
        for part in item.parts:
            if part.verdict.hold is not Hold.FAULT:
                waits = f'it waits for the answer on its folder "{item.id}": {ONE_WORK_OR_MANY}'
                part.verdict = part.verdict.held(Hold.STRUCTURE, waits, ONE_WORK_OR_MANY)
        asked = verdict.held(Hold.STRUCTURE, f"{reason}: {ONE_WORK_OR_MANY}", ONE_WORK_OR_MANY)
        return asked._replace(content_type=None, candidates=(COMPOUND, "batch"))

    def _is_mixed(self, item: Item) -> bool:
        media = {self._rules.medium(part.facts.mime_type) for part in item.parts} - {None}
        return len({"recording" if medium in RECORDINGS else medium for medium in media}) > 1


def _is_missing(part: Item) -> bool:
    if part.listed:
        return False
    if part.problem:
        return part.problem.reason.startswith(OUTSIDE)
    return (part.facts.fault or "").startswith(MISSING)
