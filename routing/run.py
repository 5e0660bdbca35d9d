"""One run, stage by stage: intake, evidence, records, decision, manifest.

Where to add things:
- A file format is a row in `formats/table.py`.
- A metadata standard is a table in `rules/standards.toml`. A new syntax for records is a reader
  in `sources/records/`, and a kind of package is one in `sources/packages/readers/`.
- An output is a module in `outputs/`. It takes the `Result`, and asks `Disclosure` what may leave.
"""

from collections.abc import Sequence

from classify_route.routing.decision.decider import Decider
from classify_route.routing.decision.routes import RouteWriter
from classify_route.routing.evidence.gather import gather_evidence
from classify_route.routing.evidence.screening import screen_texts
from classify_route.routing.files.collection import Collection
from classify_route.routing.found import Found
from classify_route.routing.gate.spreading import with_their_copies
from classify_route.routing.intake import own_transcripts, take_in
from classify_route.routing.linking.describing import attach_records
from classify_route.routing.linking.pages import open_pages, with_pages
from classify_route.routing.linking.retagging import retagged
from classify_route.routing.manifest.decisions import Decision, vouched_files
from classify_route.routing.manifest.fingerprints import Carriers, Fingerprints
from classify_route.routing.manifest.migration import take_digests, with_what_they_cover
from classify_route.routing.result import Result
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.setting.saved_options import save_options
from classify_route.routing.setting.setting import Setting
from classify_route.routing.sources.records.description import Describer
from classify_route.routing.sources.records.tags import tags_record
from classify_route.routing.workers.dispatcher import Dispatcher


def find(setting: Setting, rules: Rulebook, dispatcher: Dispatcher) -> Found:
    """The stages that read: what the items are, what their files say, and what others say."""
    collection = Collection(setting.root)
    intake = take_in(setting, collection, rules, dispatcher)
    transcripts = own_transcripts(intake.entries, setting)
    vouched = vouched_files(setting.manifest.decisions)
    evidence = gather_evidence(intake.items, transcripts, collection, rules, dispatcher, vouched)
    screened = screen_texts(intake.items, evidence, collection, rules, dispatcher)
    pages = open_pages(evidence, intake.items, intake.entries, rules)
    evidence.update(pages)
    items = with_pages(intake.items) if pages else intake.items
    # Records are attached after the evidence, since a row may name a page and a file has tags.
    for item, known in evidence.items():
        if known.facts.tags and (
            tags := tags_record(item.file or item.id, known.facts.tags, rules)
        ):
            intake.records.setdefault(item, []).append(tags)
    records = attach_records(
        items, intake.records, intake.about, intake.content, intake.rowless, intake.index
    )
    records.disown(intake.disowned)
    prints = Fingerprints(collection, dispatcher, evidence)
    carriers = Carriers(items, prints)
    records.faults = with_their_copies(records.faults, carriers)
    take_digests(setting.manifest, carriers)
    return Found(
        collection, rules, items, intake.account, intake.sheets, intake.entries, records, evidence,
        prints, carriers, retagged(setting.manifest), vouched, Describer(rules),
        rules.hashes | intake.hashes, screened,
    )  # fmt: skip


def conclude(
    setting: Setting,
    found: Found,
    decider: Decider,
    writer: RouteWriter,
    decisions: Sequence[Decision],
    by_person: bool = False,
) -> Result:
    """The stages that decide, and that write the routes into the manifest in memory.

    The decider and the writer remember the last pass, and redo only what has changed since.
    """
    decided = decider.decide(found, with_what_they_cover(decisions, setting.manifest))
    save_options(setting, {**found.hashes, **decided.model_hashes})
    rows, changes = writer.write(found, decided, by_person)
    return Result(setting, found, decided, rows, changes)
