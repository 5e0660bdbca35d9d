"""From a source and its manifest to items: each reader declares, and the graph links.

walk → sets → declarations → links → items
"""

import hashlib
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic_core import to_json

from classify_route.routing.evidence.file_facts import begin_reading
from classify_route.routing.evidence.texts import OwnTranscript
from classify_route.routing.files.collection import Collection
from classify_route.routing.files.parsing import read_bytes
from classify_route.routing.item import Item
from classify_route.routing.linking.account import (
    Account,
)
from classify_route.routing.linking.entries import Entries
from classify_route.routing.linking.following import Follower, under_present_names
from classify_route.routing.linking.index import Index
from classify_route.routing.linking.items import build_items
from classify_route.routing.linking.regrouping import Past, regroup
from classify_route.routing.linking.retagging import follow_tags, retagged
from classify_route.routing.manifest.decisions import Action, standing
from classify_route.routing.manifest.entry import Entry
from classify_route.routing.manifest.fingerprints import Fingerprints
from classify_route.routing.manifest.migration import migrate, with_what_they_cover
from classify_route.routing.manifest.other_names import OtherNames
from classify_route.routing.manifest.rule_files import digest
from classify_route.routing.readers import Readers
from classify_route.routing.rules.naming import Naming
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.setting.drives import require_the_drive
from classify_route.routing.setting.setting import Setting
from classify_route.routing.sources.manifests import declare_manifest
from classify_route.routing.sources.piped import sort_piped
from classify_route.routing.sources.sheets.account import SheetAccount
from classify_route.routing.sources.sidecars import Near, read_sidecars
from classify_route.routing.values import limits
from classify_route.routing.values.declaration import Declaration, Use
from classify_route.routing.values.names import printable
from classify_route.routing.values.record import Record
from classify_route.routing.workers.dispatcher import Dispatcher

_ITEMS_A_PIECE = 1000


@dataclass(frozen=True)
class Intake:
    """The items, and all that was declared about them."""

    items: list[Item]
    entries: Entries
    records: dict[Item, list[Record]]  # that came with the items
    about: list[Declaration]  # records that have yet to be given to items
    content: list[str]  # the files that those could be about
    rowless: list[Item]  # where there is an inventory, those that it does not name
    index: Index
    account: Account
    sheets: SheetAccount
    hashes: dict[str, str]  # of what the items were made from
    disowned: set[str]  # records that describe nothing, and that the gate still reads


def take_in(
    setting: Setting, collection: Collection, rules: Rulebook, dispatcher: Dispatcher
) -> Intake:
    """Reads the source, links what it declares, applies people's regroupings, and builds items."""
    manifest, naming = setting.manifest, rules.compiled(Naming)
    saved = manifest.read_entries(rules.compiled(OtherNames))
    if setting.followed:
        require_the_drive(setting.followed, setting.root, any(e.fingerprint for e in saved))
    prints = Fingerprints(collection, dispatcher)
    migrate(manifest, prints)
    piped = sort_piped(setting.files, collection, naming) if setting.files else {}
    saved += _new_entries(piped, saved)
    manifest.add_piped_records(printable(path) for path in piped if piped[path] is Use.RECORD)
    listed = [entry for entry in saved if not entry.is_ours]

    decisions = standing(with_what_they_cover(manifest.decisions, manifest))
    answers = [each for each in decisions if each["action"] == Action.STRUCTURE]
    expect = partial(begin_reading, collection=collection, rules=rules, dispatcher=dispatcher)
    readers = Readers(setting, Index(collection, naming), answers, expect)
    nodes, entry_of = readers.link(listed)
    follow_tags(manifest, nodes, saved, prints)
    follower = Follower(nodes, prints, retagged=retagged(manifest))
    if (renamed := under_present_names(answers, follower, naming)) != answers:
        readers = Readers(setting, Index(collection, naming), renamed, expect)
        nodes, entry_of = readers.link(listed)

    entries = Entries([*manifest.retired_entries(), *saved], prints)
    rowless = readers.files_in_no_row(nodes)
    account = readers.account(nodes)
    past = Past(entries.saved_fingerprints, manifest.rescans, retagged(manifest))
    regrouped = regroup(nodes, manifest.decisions, account.files, past, prints, naming)
    manifest.set_rescans(regrouped.rescans)
    account = account.after(regrouped)
    ours = entries.claim([node for node in regrouped.nodes if node not in entry_of])
    built, records = build_items(regrouped.nodes, ours)
    entries.update((built[node], entry) for node, entry in (entry_of | dict(ours)).items())

    items = list(built.values())
    near = _near(items, account, readers)
    about, content, warnings = read_sidecars(near, readers.structure_files, dispatcher)
    about = [*declare_manifest(manifest.others_keys(), manifest.others_notes(), rules), *about]
    account = account._replace(warnings=[*account.warnings, *warnings])
    return Intake(
        items, entries, records, about + readers.about, content,
        [item for item in items if rowless and not rowless.isdisjoint((item.file, *item.versions))],
        readers.index, _with_piped(account, piped, collection), readers.sheets,
        _sheet_hash(setting) | {"metadata": _metadata_hash(items)}, readers.disowned,
    )  # fmt: skip


def _near(items: Sequence[Item], account: Account, readers: Readers) -> Near:
    setting = readers.setting
    folders = {file.rpartition("/")[0] for file, use in account.files.items() if use != Use.IGNORED}
    folders.update(map(posixpath.dirname, setting.manifest.piped_records))
    content: set[str] = set()
    sidecars: set[str] = set()
    for item in items:
        folders.add(item.location or "")
        if item.versions or item.sidecars:
            folders.update(file.rpartition("/")[0] for file in (*item.versions, *item.sidecars))
            content.update(item.versions)
            sidecars.update(item.sidecars)
    content.update(item.file for item in items if item.file)
    passed_over = readers.ours | (account.read - sidecars)
    return Near(
        folders,
        content,
        sidecars,
        account.files,
        passed_over,
        bool(readers.sheets.lines),
        setting.options.encoding,
    )


def own_transcripts(entries: Mapping[Item, Entry], setting: Setting) -> dict[Item, OwnTranscript]:
    """The transcripts that earlier runs made for these items."""
    transcripts = {}
    for item, entry in entries.items():
        if made := entry.transcription:
            path = str(setting.folder / made.text_file) if made.text_file else None
            has_speech = made.status != "no_speech"
            transcripts[item] = OwnTranscript(path, made.model, made.sha256, has_speech)
    return transcripts


def _new_entries(piped: Mapping[str, Use], saved: Sequence[Entry]) -> list[Entry]:
    known = {entry.id for entry in saved if not entry.is_ours} if piped else set()
    content = (printable(path) for path, use in piped.items() if use is Use.CONTENT)
    return [Entry.for_file(file) for file in content if file not in known]


def _with_piped(account: Account, piped: Mapping[str, Use], collection: Collection) -> Account:
    if not piped:
        return account
    files = {printable(path): use for path, use in piped.items() if not collection.is_folder(path)}
    misnamed = [printable(path) for path in piped if printable(path) != path]
    warnings = [f"{name}: its name is not valid UTF-8. Rename it." for name in misnamed]
    return account._replace(
        files={**files, **account.files}, warnings=[*account.warnings, *warnings]
    )


def _sheet_hash(setting: Setting) -> dict[str, str]:
    digests = [digest(read_bytes(sheet, limits.MANIFEST_BYTES)) for sheet in setting.inventories]
    return {"sheet": "+".join(digests)} if digests else {}


def _metadata_hash(items: Sequence[Item]) -> str:
    hashed = hashlib.sha256()
    for start in range(0, len(items), _ITEMS_A_PIECE):
        piece = items[start : start + _ITEMS_A_PIECE]
        hashed.update(to_json([(i.id, i.file, i.metadata or None, i.given or None) for i in piece]))
    return hashed.hexdigest()[:32]
