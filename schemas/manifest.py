"""The run manifest. Each version adds to the last, and is written only where that is needed."""

from typing import Annotated, Any, Literal

from pydantic import Field

from classify_route.schemas.base import Loose, Open
from classify_route.schemas.record import OutsideRecord

MANIFEST_VERSION = 3

Name = Annotated[str, Field(min_length=1)]


class Preprocessing(Loose):
    """Stage 2's facts. Facts that routing reads for itself are never written here."""

    mime_type: str | None = None
    width: float | None = Field(None, ge=0, le=2**32, multiple_of=1)
    height: float | None = Field(None, ge=0, le=2**32, multiple_of=1)
    page_count: float | None = Field(None, ge=0, le=2**32, multiple_of=1)
    duration_seconds: float | None = Field(None, ge=0)
    ocr_text: str | None = None
    ocr_file: str | None = None
    transcript_file: str | None = None


class Route(Open):
    """Recomputed on each run."""

    status: Literal["routed", "held"]
    ready: bool = Field(description="Stage 4 may take the item.")
    content_type: str | None = None
    decided_by: Literal["person", "override", "signal", "hint", "classifier"] | None = None
    prompt_set: list[str] = []
    target_schema: str | None = Field(None, description="As last written to the record.")
    schema_was_given: bool = Field(False, description="The record arrived with that schema.")
    hold: Literal["form", "structure", "restricted", "fault", "unsupported"] | None = None
    candidates: list[str] = []
    work_starts: list[str] = Field([], description="Where `pairs` would start each work.")
    needs: list[str] = []
    reason: str = ""
    regenerate: bool = Field(False, description="A person corrected a route already given out.")
    fingerprint: str | None = Field(None, description="Of the file, where it was read.")


class Addition(Open):
    """Marks an item that routing made from a folder, sheet or compound, and makes again."""

    versions: list[str] = []
    sidecars: list[str] = []
    fields: str = Field("", description="Checksums of the fields copied in, to tell later edits.")
    fingerprint: str | None = Field(None, description="Of its file, where others have added to it.")
    records: str | None = Field(None, description="A checksum of the records copied in.")
    facts: str | None = Field(None, description="A checksum of stage 2's facts for that file.")
    stale_facts: Preprocessing | None = Field(None, description="Those for a file since replaced.")


class Transcription(Open):
    """A transcript made here. Its files are relative to the manifest's folder."""

    status: Literal["transcribed", "no_speech", "suspect"]
    model: str | None = None
    language: str | None = None
    text_file: str | None = None
    vtt_file: str | None = None
    sha256: str | None = Field(None, description="Of the recording that was heard.")


class ArrivingItem(Loose):
    """An item. The `[manifest]` table of the rules lists other names for its keys."""

    id: Name | int | None = Field(None, description="Defaults to `file`.")
    file: Name | dict[str, Any] | None = Field(None, description="A path, or keys that have one.")
    preprocessing: Preprocessing | None = None
    record: OutsideRecord | None = None
    route: Any = None  # recomputed, so whatever is there will do
    added_by_routing: Addition | None = None
    transcription: Transcription | None = None
    arrived_with: str | None = Field(None, description="The record's own `target_schema`.")


class ManifestItem(ArrivingItem):
    route: Route | None = None


class Member(Open):
    """An item or a file that a regrouping names."""

    item: str
    fingerprints: list[str] = Field([], description="Of its file, or of a few of its parts' files.")
    depth: int = Field(0, ge=0, description="How many wholes above those files it is.")


class Decision(Open):
    """One answer by a person. An `undo` has in `value` the action that it withdraws."""

    item: str
    action: Literal[
        "type",
        "structure",
        "release",
        "restrict",
        "spot_check",
        "undo",
        "split",
        "join",
        "version_of",
        "set_aside",
        "no_transcript",
        "send_field",
        "keep_field",
        "whole",
        "layout",
        "rule",
    ]
    value: str = Field(description="A type; `compound` or `batch`; or a release's reason.")
    who: str = ""
    when: str = ""
    answer: int | None = Field(None, description="Shared by the decisions that were made at once.")
    withdraws: str | None = Field(
        None, description="A digest of the decision that an undo takes back. By default, the last."
    )
    tool_said: dict[str, Any] = {}
    members: list[Member] = Field([], description="What a regrouping names, in order.")
    accepts: str | None = Field(None, description="For a split, the run whose offer it is part of.")
    fingerprint: str | None = None
    clauses: list[str] = Field([], description="The wording that a release or a set_aside ends.")
    covers: list[str] = Field([], description="Fingerprints: all that a release saw, or a whole's.")
    digests: dict[str, list[str]] = Field({}, description="The SHA-256s behind its fingerprints.")
    table: dict[str, Any] = Field({}, description="A layout line or rule, for this manifest alone.")
    spread: list[str] = Field([], description="Digests of the restrictions that it passed on.")
    restored: dict[str, str] = Field({}, description="Who put this earlier one back, and when.")


class Note(Open):
    stage: str
    item: str
    text: str


class SavedOptions(Open):
    inventory: str | list[str] | None = None
    encoding: str | None = None
    folders: Literal["auto", "batch", "compound"] = "auto"
    rules_only: bool = False
    strict_types: bool = False
    cross_check: bool = False
    offline: bool = False
    model: str | None = None


class HeldContent(Open):
    fingerprint: str
    file: str = Field("", description="Where it was last seen.")
    at: str = Field("", description="The row or entry that held it.")
    of: str = Field("", description="For a version or a text, the fingerprint of the item's file.")
    instead_of: str = Field("", description="What that row held before this came under it.")
    is_stray: bool = Field(False, description="A version or a text that may be another file's.")
    is_namesake: bool = Field(False, description="Another item, held for its name or look.")
    digests: list[str] = Field([], description="The SHA-256s of the files with that fingerprint.")


class RememberedRestriction(Open):
    """Wording that has held some content, and holds it still if its row or record is lost."""

    field: str
    text: str
    source: str
    place: Literal["", "field", "file name", "folder", "folder above"] = ""
    path: list[str] = []
    trigger: str = ""
    screened: bool = Field(False, description="Found in its own words, which are not kept here.")
    sentences: list[dict[str, Any]] = Field(
        [], description="Each sentence, where a record has so many that they are kept as one."
    )
    held: list[HeldContent]


class Essence(Open):
    """By which an answer follows a file whose tags are written."""

    item: str
    fingerprint: str = Field(description="As the decision has it.")
    now: str = Field(description="The fingerprint that the file has now.")
    file: str
    frames: list[int] = Field(description="Those that were read. A recording has none.")
    essence: str = Field(description="A digest of the picture or the sound alone.")


class SharedRecord(Open):
    """A description that many items share, and that each of their jobs carries."""

    source: str
    fields: dict[str, Any]
    items: list[str]


class Routing(Open):
    """What the routes were made from. Paths are relative to the manifest's folder."""

    source: str | None = Field(None, description="The folder, sheet or structure file followed.")
    made_from: str | None = Field(None, description="The manifest, file or `-` that was copied.")
    options: SavedOptions | None = None
    hashes: dict[str, str] = {}
    restrictions: list[RememberedRestriction] = []
    essences: list[Essence] = []
    records: list[SharedRecord] = []
    notes: list[Note] = Field([], description="Ours, where the manifest's `notes` is no list.")
    piped_records: list[str] = []
    covered: dict[str, list[str]] = Field({}, description="What release 1.0's decisions cover.")
    digests: dict[str, dict[str, list[str]]] = Field(
        {}, description="The `digests` of each release that was stored without them."
    )
    rescans: dict[str, str] = Field(
        {}, description="A regrouped file's fingerprint after a new scan."
    )
    copied: dict[str, str] = Field({}, description="Checksums by which a copy's edits are told.")


class ManifestHead(Open):
    manifest_version: Literal[1, 2, 3] = 1
    run_id: str | None = None
    collection_root: str | None = None
    application_profile: str | None = None
    overrides: str | None = None
    decisions: list[Decision] | None = None
    routing: Routing | None = None


class ArrivingManifest(ManifestHead):
    """Leaves the items to be checked one at a time, so that no second copy is held."""

    items: list[Any]
    retired: list[Any] | None = None
    notes: list[Any] | str | dict[str, Any] | None = None


class RunManifest(ManifestHead):
    """The items of one run, with their routes, decisions and notes."""

    items: list[ManifestItem]
    retired: list[ManifestItem] | None = Field(
        None, description="Items that left the source but carry others' work. Restored on return."
    )
    notes: list[Note | Any] | str | dict[str, Any] | None = None
