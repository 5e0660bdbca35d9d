"""The first stage of a run: from a source and its manifest to linked items."""

from pathlib import Path
from typing import Any

from classify_route.routing import limits
from classify_route.routing.collection import Collection
from classify_route.routing.decisions import structure_answers
from classify_route.routing.documents import read_bytes
from classify_route.routing.entries import OURS
from classify_route.routing.intake.descriptive import add_descriptions
from classify_route.routing.intake.folders import Declarations
from classify_route.routing.intake.holdings import Holdings
from classify_route.routing.intake.ledger import Ledger
from classify_route.routing.intake.listed import entries_for, take_listed
from classify_route.routing.intake.names import Naming
from classify_route.routing.intake.sheet import read_inventory
from classify_route.routing.intake.structures import Structures, structure_reader
from classify_route.routing.intake.tree import link, preorder
from classify_route.routing.item import Item
from classify_route.routing.manifest import entry_id
from classify_route.routing.rule_files import digest
from classify_route.routing.rules.fields import flatten
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.source import Kind, Setting, kind_of

TRANSCRIPTS = "transcripts"


def take_in(
    setting: Setting, collection: Collection, rules: Rulebook, ledger: Ledger
) -> list[Item]:
    document = setting.manifest.document
    said = Declarations(
        setting.options.folders or "auto", structure_answers(document.get("decisions") or [])
    )
    holdings = Holdings(collection, Naming(rules), said, _our_own(setting, collection), ledger)
    entries: list[dict[str, Any]] = [e for e in document.get("items", ()) if OURS not in e]
    if setting.files:
        known = set(map(entry_id, entries))
        entries += [e for e in entries_for(setting.files, holdings) if e["file"] not in known]
    # Paths that the user typed or piped in may lead anywhere.
    is_typed = bool(setting.files or setting.manifest.routing.get("made_from"))
    items = take_listed(entries, holdings, confined="collection_root" in document and not is_typed)
    if setting.followed:
        items = [*_follow(setting.followed, setting, holdings), *items]
    add_descriptions(items, collection)
    ledger.enter(items)
    return link(items)


def sheet_hash(setting: Setting) -> dict[str, str]:
    followed = setting.followed
    sheet = setting.options.inventory or (followed if followed and followed.is_file() else None)
    return {"sheet": digest(read_bytes(sheet, limits.MANIFEST_BYTES))} if sheet else {}


def _follow(source: Path, setting: Setting, holdings: Holdings) -> list[Item]:
    collection, options, kind = holdings.collection, setting.options, kind_of(source)
    name = collection.relative(source)
    if kind is Kind.STRUCTURE and (reader := structure_reader(str(source))):
        whole = Item(name, name)
        is_batch = Structures(collection, holdings.naming).expand(whole, name, reader, strict=True)
        for member in whole.parts if is_batch else ():
            member.around = flatten(whole.metadata or {})
        return list(preorder(whole.parts if is_batch else [whole]))
    start = "" if kind is not Kind.FOLDER or name == "." else name
    sheet = options.inventory if kind is Kind.FOLDER else source
    if sheet is None:
        return list(preorder(holdings.works_in(start)))
    inventory = read_inventory(sheet, options.encoding, holdings.naming.rules, holdings.ledger)
    return holdings.with_inventory(start, inventory, rows_only=kind is not Kind.FOLDER)


def _our_own(setting: Setting, collection: Collection) -> frozenset[str]:
    options, manifest = setting.options, setting.manifest.path
    paths = [options.overrides, options.profile, options.inventory]
    if setting.followed and setting.followed.is_file():
        paths.append(setting.followed)
    if manifest:
        paths += [setting.folder / manifest.name, transcripts_folder(setting)]
    return frozenset(collection.relative(path) for path in paths if path)


def transcripts_folder(setting: Setting) -> Path:
    """Named for the manifest, so that it is never a collection's own transcripts/."""
    name = setting.manifest.path.stem if setting.manifest.path else "manifest"
    return setting.folder / f"{name}.{TRANSCRIPTS}"
