"""Has the classifier look at the items that want it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from classify_route.routing.classifier.model import Encoder, prepare
from classify_route.routing.collection import Collection
from classify_route.routing.errors import ModelUnavailable
from classify_route.routing.evidence.tasks import readers_version
from classify_route.routing.item import Item
from classify_route.routing.options import Options
from classify_route.routing.rules.case import Picture
from classify_route.routing.rules.rulebook import Rulebook
from classify_route.routing.workers import Failure
from classify_route.routing.workshop import CachedTask, Workshop

if TYPE_CHECKING:
    from classify_route.routing.classifier.head import Head

NO_FILE = Picture(excuse="there is no file to look at")
NO_MODEL = Picture(excuse="the classifier's model is not available")

_ALWAYS_DECODED = ("image/jpeg", "image/png", "image/tiff", "image/jp2", "application/pdf")


@dataclass
class Embed(CachedTask):
    encoder: Encoder

    name, label, batch = "embedding", "Looking at pictures", 4

    @property
    def version(self) -> str:
        return f"{self.encoder.key} {readers_version()}"

    def warm_up(self) -> None:
        self.encoder.load()

    def work(self, path: str, frame: int | None) -> bytes:
        return self.encoder.embed(Path(path), frame)


class Viewer:
    def __init__(
        self, options: Options, collection: Collection, rules: Rulebook, workshop: Workshop
    ) -> None:
        self._options, self._collection, self._rules = options, collection, rules
        self._workshop = workshop
        self.hashes: dict[str, str] = {}
        self.trouble: str | None = None

    @cached_property
    def encoder(self) -> Encoder:
        options = self._options
        return prepare(options.model, offline=options.offline, announce=self._workshop.reporter.say)

    @cached_property
    def head(self) -> "Head":
        encoder = self.encoder
        from classify_route.routing.classifier.head import load_head

        return load_head(self._options.overrides, encoder)

    def embeddings(self, items: Sequence[Item]) -> list[bytes | Failure]:
        jobs = [(self._collection.path(item.view[0]), item.view[1]) for item in items if item.view]
        results = self._workshop.results(Embed(self.encoder), jobs)
        return [results[job] for job in jobs]

    def look_at(self, items: Sequence[Item]) -> None:
        try:
            head, embeddings = self.head, self.embeddings(items)
        except ModelUnavailable as error:
            self.trouble = f"The classifier did not run, so what it would settle is held. {error}"
            for item in items:
                item.picture = NO_MODEL
            return
        self.hashes = {"model": f"{self.encoder.key[:16]} {head.digest[:16]}"}
        chosen = self._rules.settings.classifier.model_dump(exclude_none=True)
        thresholds = replace(head.thresholds, **chosen)
        for item, embedding in zip(items, embeddings, strict=True):
            if isinstance(embedding, Failure):
                # A rarer format may be whole and only lack a decoder.
                is_fault = item.facts.mime_type in _ALWAYS_DECODED
                item.picture = Picture(excuse=embedding.reason, is_fault=is_fault)
            else:
                item.picture = Picture(head.look(embedding), thresholds)
