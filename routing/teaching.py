"""Gathers an institution's settled pictures for the classifier to learn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from classify_route.routing.errors import InputError, ModelUnavailable
from classify_route.routing.places import LEARNED_HEAD
from classify_route.routing.run import Run
from classify_route.routing.storage import locked, refuse_bags, write_atomically
from classify_route.routing.verdict import Step

if TYPE_CHECKING:
    from classify_route.routing.classifier.learning import Lesson


def teach(runs: Sequence[Run]) -> "Lesson":
    from classify_route.routing.classifier.learning import Example, learn

    first, examples = runs[0], []
    stills = first.rules.carried_by("still")
    for position, run in enumerate(runs):
        # The classifier must not learn from itself, nor from a back that only follows its front.
        settled = [
            item
            for item, row in run.results
            if item.view
            and not (row.hold or item.whole or item.front)
            and row.content_type in stills
            and run.rules.medium(item.facts.mime_type) == "still"
            and row.decided_by != Step.CLASSIFIER
        ]
        try:
            if run.viewer.encoder.key != first.viewer.encoder.key:
                raise InputError(
                    f"{run.manifest.path}: uses another model. Give one --model for all."
                )
            with run.workshop:
                embeddings = run.viewer.embeddings(settled)
        except ModelUnavailable as error:
            raise InputError(str(error)) from None
        for item, embedding in zip(settled, embeddings, strict=True):
            if isinstance(embedding, bytes):
                work = item.parent if item.parent and not item.parent.hidden else item
                by_person = item.verdict.decided_by is Step.PERSON
                label = item.verdict.candidates[0]
                examples.append(Example(embedding, label, by_person, f"{position} {work.id}"))
    return learn(examples, first.viewer.head, first.rules.route_keys)


def save_lesson(lesson: "Lesson", run: Run) -> Path:
    path = run.setting.overrides_folder / LEARNED_HEAD
    refuse_bags(path)
    with locked(path):
        write_atomically(path, lesson.head.to_json().encode())
    return path
