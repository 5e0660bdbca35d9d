"""An item on its way through a run. Each stage fills in its own fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from classify_route.routing.facts import Facts
from classify_route.routing.rules.case import Picture
from classify_route.routing.rules.fields import Values
from classify_route.routing.rules.gate import Clause
from classify_route.routing.verdict import Hold, Step, Verdict

NOTHING: Mapping[str, Any] = MappingProxyType({})

_UNKNOWN = Facts()
_UNDECIDED = Verdict((), "")
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://|//|data:")


def is_url(name: str) -> bool:
    return (":" in name or name.startswith("//")) and bool(_URL.match(name))


class Whole(NamedTuple):
    """Why an item has constituents."""

    reason: str
    step: Step = Step.SIGNAL
    inferred: bool = False  # from names, so a person may call it a batch
    tentative: bool = False  # a numbered run: a question if it is mostly documents, else a batch


class Problem(NamedTuple):
    hold: Hold
    reason: str  # "cause: detail"


OUTSIDE = "it lies outside the collection"


def lies_outside(file: str) -> Problem:
    return Problem(Hold.FAULT, f"{OUTSIDE}: {file} is not read. See --root")


class Speech(NamedTuple):
    """A recording's transcript. With no file, the recording has no speech."""

    path: str | None
    model: str | None = None


class Restriction(NamedTuple):
    clause: Clause
    bearer: "Item"


@dataclass(slots=True, eq=False, repr=False)
class Item:
    # Intake
    id: str
    file: str | None = None  # below the collection's root, or a URL
    parent_id: str | None = None
    order: tuple[Any, ...] | None = None
    listed: bool = False  # by the user, so its entry is theirs
    metadata: Mapping[str, Any] | None = None
    given: Mapping[str, Any] | None = None  # stage 2's facts
    declared_type: str | None = None  # a MIME type, for a file that is given by URL
    versions: tuple[str, ...] = ()
    sidecars: tuple[str, ...] = ()
    folder_sidecars: tuple[str, ...] = ()  # records of a batch that it is in
    folder: str | None = None  # where there is no file to say, or the file is a folder
    beside: Values | tuple[()] = ()  # fields from its MODS or other sidecars
    around: Values | tuple[()] = ()  # fields of its bag or folder, which only the gate reads
    whole: Whole | None = None
    front: "Item | None" = None  # set on a back
    kin: tuple["Item", ...] = ()  # other wholes or versions, whose restrictions hold it too
    frames: int = 0  # of a film scan
    problem: Problem | None = None
    warnings: tuple[str, ...] = ()
    row: str | None = None  # its place in the inventory
    lacks_file: bool = False  # a row that matches no file
    lacks_row: bool = False
    parent: "Item | None" = None
    parts: Sequence["Item"] = ()
    entry: dict[str, Any] | None = None  # in the manifest

    # Evidence
    facts: Facts = _UNKNOWN
    page: int | None = None  # within its file, from 1
    view: tuple[str, int | None] | None = None  # the file and frame to take a picture from
    ocr_file: str | None = None
    speech: Speech | None = None
    picture: Picture | None = None

    # Decision
    hidden: bool = False  # weighed, but not listed
    clauses: Sequence[Clause] | None = None  # its own restricting wording, released or not
    gate_remarks: tuple[str, ...] = ()
    restrictions: Sequence[Restriction] = ()  # what holds it
    asked: tuple[Any, ...] | None = None  # what `own_verdict` was decided from
    own_verdict: Verdict | None = None  # before its whole, its parts and the gate have their say
    verdict: Verdict = _UNDECIDED

    def warn(self, *warnings: str) -> None:
        self.warnings += warnings

    @property
    def local_file(self) -> str | None:
        return None if self.file is None or is_url(self.file) else self.file

    @property
    def named_texts(self) -> tuple[str | None, str | None]:
        """The OCR file and the transcript that stage 2 names."""
        given = self.given or NOTHING
        return given.get("ocr_file"), given.get("transcript_file")

    @property
    def is_part_of(self) -> str | None:
        whole = self.parent
        return whole.parent_id if whole and whole.hidden else self.parent_id
