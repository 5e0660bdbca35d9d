"""What is left of an item's record once all that may not leave is taken out."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from classify_route.routing.evidence.screening import screen_of
from classify_route.routing.item import Item
from classify_route.routing.manifest.decisions import chosen_fields
from classify_route.routing.manifest.entry import RECORDS_KEYS
from classify_route.routing.result import Result
from classify_route.routing.rules.fields import flatten
from classify_route.routing.rules.leaving import FieldJudge, Ground
from classify_route.routing.rules.screen import as_screened
from classify_route.routing.sources.records.data_fields import NAMING_KEYS, VALUE_KEYS
from classify_route.routing.sources.records.description import Describer
from classify_route.routing.sources.records.levels import INTERNAL, NOT_DESCRIPTION
from classify_route.routing.sources.records.text_fields import leading_fields, without_fields
from classify_route.routing.sources.sheets.columns import Columns, Purpose
from classify_route.routing.values.record import Record

Fields = dict[str, Any]

# The folders of an absolute path, wherever in a text it stands. They may have spaces.
_FOLDERS = re.compile(
    r"""(?:(?<![^\s"'(\[=|;,])(?:file:/+(?:[a-z]:/)?|~/|/[\w.-]{2,}/(?=\S)|\\\\)|\b[a-z]:[\\/](?!/))
        (?:[^\\/\n:|;"]{1,100}[\\/]+(?=\S))*""",
    re.VERBOSE | re.IGNORECASE,
)
# Six digits or more, however they are grouped, that are no date and no span of years.
_LONG_NUMBER = re.compile(
    r"""(?<!\d) (?! [12]\d{3} [-\u2013] (?:[12]\d{3}|\d\d-\d\d) (?![\d-]) )
        \d (?:[ .\u2010-\u2013-]?\d){5,}""",
    re.VERBOSE,
)
_OPENING = 2000  # characters
_MANIFEST = "the manifest"
_SHEET = "a sheet"
_PACKAGE = "a package"
_RECORD = "a record"


class FieldUse(NamedTuple):
    name: str
    source: str  # the kind of source that has it
    ground: Ground


class Outgoing:
    """Keeps count, in `uses`, of the items in which it has met each field."""

    def __init__(self, run: Result) -> None:
        self._found = run.found
        self._judge = FieldJudge(run.rules, chosen_fields(run.decided.answers))
        self.describer = Describer(run.rules, self._judge)
        self._columns = Columns(run.rules)
        self._ground_of_column = lru_cache(maxsize=4096)(self._judge_column)
        self._counted: set[Item] = set()
        self.uses: Counter[FieldUse] = Counter()

    def record(self, item: Item, unnamed: set[str]) -> Fields:
        """Its record, for a job. The record files in `unnamed` are quoted without their names."""
        entry, uses = self._found.entries[item], set[FieldUse]()
        record = entry.record_alone()
        context = dict(record.get("collection_context") or {})
        given = context.pop("source_metadata", None)
        metadata = self._metadata(item, given or {}, uses)
        if described := self._descriptions(item, metadata, unnamed, uses):
            metadata[RECORDS_KEYS[RECORDS_KEYS[0] in metadata]] = described
        whole = context.pop("is_part_of", None)
        context = self._given(context, uses)
        if metadata or given is not None:
            context["source_metadata"] = metadata
        if whole is not None:
            context["is_part_of"] = without_folders(whole) if type(whole) is str else whole
        own = {name: value for name, value in record.items() if name != "collection_context"}
        outgoing = self._given(own, uses)
        if described or "collection_context" in record:
            outgoing["collection_context"] = context
        if item not in self._counted:
            self._counted.add(item)
            self.uses.update(uses)
        return outgoing

    def text(self, item: Item, path: str, text: str) -> str:
        """A text file beside a scan may be a record of it, and then some of its fields stay."""
        opening, _ = leading_fields(text[:_OPENING])
        if all(self._judge.ground(name) is Ground.UNKNOWN for (name,), _ in opening):
            return text
        staying = set()
        for record in self._found.records.of(item):
            if record.describes and self._found.collection.path(record.source) == path:
                staying |= {use.name for use in self._uses_in(record) if not use.ground.goes}
        return without_fields(
            text, lambda name: name in staying or self._judge.ground(name).is_withheld
        )

    def _metadata(self, item: Item, metadata: Fields, uses: set[FieldUse]) -> Fields:
        if not self._found.entries[item].is_ours:
            return self._given(metadata, uses)
        fields = {}
        for name, value in metadata.items():
            ground, source = self._ground_of_column(name), _SHEET if item.row else _PACKAGE
            if ground is Ground.UNKNOWN and self._was_added(item, name, value):
                ground, source = Ground.GIVEN, _MANIFEST
            uses.add(FieldUse(name, source, ground))
            if ground.goes:
                fields[name] = self._cleaned(value, source, uses, name)
        return fields

    def _was_added(self, item: Item, name: str, value: Any) -> bool:
        """In the manifest, by another stage. A cell that was edited there is still its column's."""
        if item.row and name in item.row.columns:
            return False
        return not self._found.entries[item].was_copied(name, value)

    def _judge_column(self, name: str) -> Ground:
        ground, purposes = self._judge.ground(name), self._columns.purposes(name)
        if self._columns.is_on_rights(name):  # "access" may also name a copy
            return ground
        if ground is Ground.UNKNOWN and purposes - {Purpose.TEXT, Purpose.PART}:
            return Ground.LINKS
        if ground is Ground.DESCRIBES and purposes & {Purpose.FILE, Purpose.ID}:
            return Ground.LINKS
        return ground

    def _given(self, fields: Mapping[str, Any], uses: set[FieldUse]) -> Fields:
        """All but the private ones."""
        given: Fields = {}
        for name, value in fields.items():
            ground = self._judge.ground(name)
            if ground is Ground.UNKNOWN:
                ground = Ground.GIVEN
            if ground.goes and not self._stays(value, name, _MANIFEST, uses):
                given[name] = self._cleaned(value, _MANIFEST, uses, name)
            if name != "target_schema" and (name in given or not ground.goes):
                uses.add(FieldUse(name, _MANIFEST, ground))
        return given

    def _cleaned(self, value: Any, source: str, uses: set[FieldUse], above: str = "") -> Any:
        """Without local folders, and without what is private at any depth."""
        if type(value) is str:
            return self._without_numbers(without_folders(value), above, source, uses)
        if isinstance(value, list):
            kept = [each for each in value if not self._stays(each, above, source, uses)]
            return [self._cleaned(each, source, uses, above) for each in kept]
        if not isinstance(value, dict):
            return value
        fields = {}
        for name, inner in value.items():
            if (ground := self._judge.ground(name)).is_withheld:
                uses.add(FieldUse(name, source, ground))
            elif not self._stays(inner, name, source, uses):
                fields[without_folders(name)] = self._cleaned(inner, source, uses, name)
        return fields

    def _without_numbers(self, text: str, name: str, source: str, uses: set[FieldUse]) -> str:
        """A catalogue may quote a card or a form. A lone word is taken for an identifier."""
        if " " not in text or not _LONG_NUMBER.search(text):
            return text
        rules = self._found.rules
        matches = screen_of(rules).matches(as_screened([f"{name}: {text}"]))
        if not any(match.kind in rules.settings.handoff.private_numbers for match in matches):
            return text
        numbers = f"numbers in {name}"
        is_sent = self._judge.ground(numbers) is Ground.SENT
        uses.add(FieldUse(numbers, source, Ground.SENT if is_sent else Ground.PRIVATE_NUMBER))
        return text if is_sent else _LONG_NUMBER.sub("[withheld]", text)

    def _stays(self, value: Any, name: str, source: str, uses: set[FieldUse]) -> bool:
        """Whether it is a set of keys that marks itself as internal, or names itself as private."""
        if not isinstance(value, dict):
            return False
        label = _label_of(value)
        if self._judge.marks.are_among(value.items()):
            uses.add(FieldUse(label or name or "a member of a list", source, Ground.INTERNAL))
            return True
        if label and (ground := self._judge.ground(label)).is_withheld:
            uses.add(FieldUse(label, source, ground))
            return True
        return False

    def _descriptions(
        self, item: Item, metadata: Fields, unnamed: set[str], uses: set[FieldUse]
    ) -> list[Fields]:
        """What each of its own records adds to its metadata."""
        records = [record for record in self._found.records.of(item) if record.describes]
        said = {text for _, text in flatten(metadata)} if records else set()
        described = []
        for record in records:
            uses.update(self._uses_in(record))
            if fields := self.describer.for_a_job(record, said):
                source = "a record that is not named" if record.source in unnamed else record.source
                fields = self._cleaned(fields, _RECORD, uses)
                described.append({"source": without_folders(source), "fields": fields})
        return described

    def _uses_in(self, record: Record) -> set[FieldUse]:
        uses = set()
        for path, _ in record.values:
            if path[0] != NOT_DESCRIPTION and path != (INTERNAL,):
                name, ground = self.describer.judged(path)
                uses.add(FieldUse(name, _RECORD, ground))
        return uses


def _label_of(fields: Fields) -> str | None:
    """As in {"label": "Donor", "value": "…"} and {"type": "internal", "text": "…"}."""
    if fields.keys().isdisjoint(VALUE_KEYS):
        return None
    return next((fields[key] for key in NAMING_KEYS if type(fields.get(key)) is str), None)


def without_folders(text: str) -> str:
    """An absolute path tells of people and machines, so only its last name is left."""
    return _FOLDERS.sub("", text) if "/" in text or "\\" in text else text
