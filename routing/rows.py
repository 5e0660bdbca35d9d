"""An item's result, as every output gives it."""

from typing import NamedTuple

from classify_route.routing.evidence.texts import is_recording
from classify_route.routing.item import Item
from classify_route.routing.rules.rulebook import BASE_PROMPT, Rulebook

NEEDS_TRANSCRIPT = ("transcript",)


class Row(NamedTuple):
    """One line of `--format jsonl`. Read its fields by name: later releases may add some."""

    id: str
    file: str | None
    status: str
    ready: bool
    hold: str | None
    content_type: str | None
    candidates: tuple[str, ...]
    target_schema: str | None
    prompt_set: tuple[str, ...]
    is_part_of: str | None
    decided_by: str | None
    needs: tuple[str, ...]
    reason: str


class RowMaker:
    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        self._prompts = {
            name: (BASE_PROMPT, *route.overlays) for name, route in rules.routes.items()
        }
        self._order = list(dict.fromkeys(p for each in self._prompts.values() for p in each))
        self._spoken = set(rules.carried_by("audio", "video"))
        self._wholes: dict[Item, Row] = {}

    def row(self, item: Item) -> Row:
        if item.parts and item in self._wholes:
            return self._wholes[item]
        verdict = item.verdict
        reason = (
            "; ".join((verdict.reason, *verdict.remarks)) if verdict.remarks else verdict.reason
        )
        if verdict.hold:
            return Row(
                item.id, item.file, "held", False, verdict.hold.value, verdict.content_type,
                verdict.candidates, None, (), item.is_part_of, None, (), reason,
            )  # fmt: skip
        kind = verdict.candidates[0]
        prompts, needs = self._prompts[kind], self._needs(item, kind)
        ready = not needs
        if item.parts:
            parts = [self.row(part) for part in listed_parts(item, with_samples=True)]
            used = {prompt for part in parts for prompt in part.prompt_set}
            prompts = tuple(p for p in self._order if p in used or p in prompts)
            ready = item.parts[0].page is not None and item.parts[0].hidden
            ready = ready or all(part.ready for part in parts)
        row = Row(
            item.id, item.file, "routed", ready, None, verdict.content_type, verdict.candidates,
            self._rules.routes[kind].target_schema, prompts, item.is_part_of,
            verdict.decided_by and verdict.decided_by.value, needs, reason,
        )  # fmt: skip
        if item.parts:
            self._wholes[item] = row
        return row

    def _needs(self, item: Item, kind: str) -> tuple[str, ...]:
        if kind not in self._spoken or item.speech:
            return ()
        is_spoken = kind in ("audio", "video") or is_recording(item, self._rules)
        return NEEDS_TRANSCRIPT if is_spoken else ()


def listed_parts(whole: Item, with_samples: bool = False) -> list[Item]:
    """Its parts, with those of a numbered run that proved to be a batch in the run's place."""
    parts: list[Item] = []
    for part in whole.parts:
        if part.hidden and part.parts:
            parts += part.parts
        elif with_samples or not part.hidden:
            parts.append(part)
    return parts
