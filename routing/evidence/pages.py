"""Makes a multi-page file a whole, with an item for each page."""

from collections.abc import Iterator, Sequence

from classify_route.routing.facts import Facts
from classify_route.routing.item import Item, Whole
from classify_route.routing.rules.rulebook import Rulebook

_SAMPLED_PAGES = 12  # enough to find the overlays of a whole that is described alone


def with_pages(items: Sequence[Item], rules: Rulebook) -> Iterator[Item]:
    whole_only = rules.settings.compounds.whole_only
    for item in items:
        yield item
        facts = item.facts
        if not facts.pages or facts.fault or rules.medium(facts.mime_type) != "still":
            continue
        item.whole = Whole(f"the file is {facts.mime_type}, with {len(facts.pages):,} pages")
        step = -(-len(facts.pages) // _SAMPLED_PAGES) if whole_only else 1
        item.parts = [
            Item(
                f"{item.id}#page={number}",
                item.view[0] if item.view and item.versions else item.file,
                item.id,
                parent=item,
                page=number,
                hidden=whole_only,
                view=(item.view[0], page.frame) if item.view else None,
                ocr_file=item.ocr_file,
                facts=Facts(
                    facts.mime_type,
                    page.width,
                    page.height,
                    text=page.text,
                    fingerprint=facts.fingerprint and f"{facts.fingerprint}#{number}",
                ),
            )
            for number, page in list(enumerate(facts.pages, 1))[::step]
        ]
        yield from item.parts
