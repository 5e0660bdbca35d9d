"""The head: from a picture's embedding to the probability of each form."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from classify_route.routing.classifier.arithmetic import Matrix, linear, probabilities
from classify_route.routing.classifier.descriptions import Descriptions, read_wording
from classify_route.routing.classifier.head_format import (
    FORMAT_VERSION,
    REBUILD,
    SHIPPED_HEAD,
    packed,
    read_learned,
    read_shipped,
    unpacked,
)
from classify_route.routing.classifier.model import Encoder
from classify_route.routing.files.own_folders import LEARNED_HEAD
from classify_route.routing.rules.forms import Form
from classify_route.routing.rules.looks import Thresholds
from classify_route.routing.values.errors import InputError

# The seals of the heads that earlier releases shipped.
_SUPERSEDED = ("ecfcff3d6624d54be1a8d7839595d48d",)


@dataclass(frozen=True, eq=False)
class Adjustment:
    """What `learn` adds to each type's score. `learned_from` has each example's fingerprint."""

    new_types: tuple[str, ...]
    weights: Matrix  # a row for each of the head's `types`
    learned_from: frozenset[str]


@dataclass(frozen=True, eq=False)
class Head:
    """`landmarks` are averages of training pictures, which `learn` must go on scoring alike."""

    model_name: str
    model_key: str
    descriptions: Descriptions
    forms: tuple[Form, ...]  # one for each heading of the descriptions, and each row of the weights
    weights: Matrix
    landmarks: Matrix
    thresholds: Thresholds
    adjustment: Adjustment | None = None

    @cached_property
    def trained_types(self) -> tuple[str, ...]:
        """The types that its forms had in training."""
        return tuple(dict.fromkeys(form.usual_type for form in self.forms))

    @cached_property
    def types(self) -> tuple[str, ...]:
        """Those, and then the ones that `learn` added."""
        if self.adjustment is None:
            return self.trained_types
        return self.trained_types + self.adjustment.new_types

    @cached_property
    def digest(self) -> str:
        """Changes with anything that can change a decision."""
        return _digest([self.seal, asdict(self.thresholds)])

    @cached_property
    def seal(self) -> str:
        """Ties thresholds to the model, descriptions and weights that they were calibrated for."""
        return _digest(self._content())

    @property
    def is_superseded(self) -> bool:
        """Whether it was learned on top of a head that an earlier release shipped."""
        return replace(self, adjustment=None).seal in _SUPERSEDED

    def form_scores(self, embeddings: Matrix) -> Matrix:
        """Each picture's probability of each form."""
        described = self.descriptions.by_heading(self.descriptions.likeness(embeddings))
        return probabilities(described + linear(embeddings, self.weights))

    def to_json(self) -> str:
        """As a learned head's file holds it."""
        thresholds = asdict(self.thresholds) | {"calibrated_for": self.seal}
        document = {"format_version": FORMAT_VERSION, "thresholds": thresholds, **self._content()}
        return json.dumps(document, indent=1) + "\n"

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = {
            "model": {"name": self.model_name, "key": self.model_key},
            "descriptions": self.descriptions.wording,
            "description_vectors": packed(self.descriptions.vectors),
            "weights": packed(self.weights),
            "landmarks": packed(self.landmarks),
        }
        if any(form.phrase for form in self.forms):
            content["forms"] = [form._asdict() for form in self.forms]
        if self.adjustment:
            content["adjustment"] = {
                "new_types": self.adjustment.new_types,
                "weights": packed(self.adjustment.weights),
                "learned_from": sorted(self.adjustment.learned_from),
            }
        return content


def load_head(overrides: Path | None, encoder: Encoder) -> Head:
    """The institution's learned head if it has one, or else the shipped head."""
    if overrides is not None and (file := overrides / LEARNED_HEAD).exists():
        remedy = "Delete it and run `classify-route learn` again."
        head = _sealed_head(read_learned(file, remedy), file, remedy)
        remedy = f"Use that model, or delete the file. {REBUILD}"
    else:
        file, remedy = SHIPPED_HEAD, f"Reinstall classify-route. {REBUILD}"
        head = _sealed_head(read_shipped(remedy), file, remedy)
        if head.descriptions.wording != read_wording():
            raise InputError(f"{file} was calibrated for other descriptions. {remedy}")
        remedy = f"Use the default model (`--model`). {REBUILD}"
    if head.model_key != encoder.key:
        same_name = head.model_name == encoder.name
        other = "this version of it" if same_name else encoder.name
        raise InputError(f"{file} was calibrated for {head.model_name}, not for {other}. {remedy}")
    return head


def _sealed_head(document: dict[str, Any], file: Path, remedy: str) -> Head:
    try:
        head = _head_from(document)
        is_sealed = head.seal == document["thresholds"]["calibrated_for"]
    except KeyError as error:
        raise InputError(f"{file} is damaged ({error} is missing). {remedy}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged ({error}). {remedy}") from error
    if not is_sealed:
        raise InputError(f"{file} has changed since its thresholds were calibrated. {remedy}")
    return head


def _head_from(document: dict[str, Any]) -> Head:
    thresholds = dict(document["thresholds"])
    del thresholds["calibrated_for"]
    if not all(0 < value <= 1 for value in thresholds.values()):
        raise ValueError("a threshold is not between 0 and 1")
    wording = {heading: tuple(texts) for heading, texts in document["descriptions"].items()}
    if "forms" in document:
        forms = tuple(Form(**form) for form in document["forms"])
    else:
        forms = tuple(Form(None, heading) for heading in wording)
    adjustment = None
    if learned := document.get("adjustment"):
        adjustment = Adjustment(
            tuple(learned["new_types"]),
            unpacked(learned["weights"]),
            frozenset(learned["learned_from"]),
        )
    return Head(
        document["model"]["name"],
        document["model"]["key"],
        Descriptions(wording, unpacked(document["description_vectors"])),
        forms,
        unpacked(document["weights"]),
        unpacked(document["landmarks"]),
        Thresholds(**thresholds),
        adjustment,
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
