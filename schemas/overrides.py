"""The shape of the shipped rules, which is also the shape of an override file."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from classify_route.schemas.base import Closed

Medium = Literal["still", "text", "model", "audio", "video"]


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern} is no regular expression ({error}). Write .* for *") from None


class Range(Closed):
    min: float = 0
    max: float | None = None


class Rule(Closed):
    name: str
    when: dict[str, str | bool | int | list[str | int] | Range] = Field(
        min_length=1,
        description="folder, filename, mime_type, duration or any metadata field. All must match.",
    )
    type: str

    @model_validator(mode="after")
    def _ranges_are_for_duration(self) -> Self:
        for key, wanted in self.when.items():
            if isinstance(wanted, Range) != (key in ("duration", "duration_seconds")):
                raise ValueError(
                    f"when.{key}: only duration takes a range, and it needs one. "
                    "Write duration = { min = 60, max = 600 }, in seconds"
                )
        return self


class ContentType(Closed):
    target_schema: str | None = Field(None, min_length=1)
    overlay: str | None = None
    extra_overlays: list[str] = Field([], description="Added after the overlay.")
    profile_schemas: list[str] = Field([], description="Taken instead, if the profile names one.")
    enabled: bool = True
    carried_by: list[Medium] = Field([], description="The kinds of file that can be this type.")
    terms: list[str] = Field([], description="Count in form fields, titles, notes and names.")
    media: list[str] = Field([], description="As terms, and anywhere in a caption too.")
    field_terms: list[str] = Field([], description="Count in form fields only.")
    materials: list[str] = Field([], description="Count in a form field that names no term.")


class Vocabulary(Closed):
    forms: dict[str, str | list[str]] = Field({}, description="Borderline and undecided terms.")
    dcmi: dict[str, list[str]] = {}
    wordy: list[str] = []
    nothing: list[str] = []
    not_before: list[str] = []
    negations: list[str] = []
    hedges: list[str] = []
    subject_words: list[str] = []
    quantities: list[str] = []
    articles: list[str] = []


class Fields(Closed):
    form: list[str] = []
    accession_note: list[str] = []
    title: list[str] = []
    caption: list[str] = []
    folder: list[str] = []
    filename: list[str] = []
    never: list[str] = []
    wrappers: list[str] = []
    prefixes: list[str] = []


class TextLayerLimits(Closed):
    dominant_words: int = Field(50, ge=1)
    dominant_share: float = Field(0.6, ge=0, le=1)


class Restrictions(Closed):
    stop: list[str] = []
    cultural: list[str] = []
    unmistakable: list[str] = []
    passes: list[str] = Field([], alias="pass")
    open: list[str] = []
    reuse: list[str] = []
    reuse_stops: bool = False
    reuse_links: list[str] = []
    exceptions: list[str] = []
    neutral: list[str] = []
    consent_fields: list[str] = []
    links: list[str] = []
    open_links: list[str] = []
    access_fields: list[str] = []
    restriction_fields: list[str] = []
    rights_words: list[str] = []
    yes: list[str] = []
    no: list[str] = []
    blank: list[str] = []
    markers: list[str] = []


class Formats(Closed):
    still: list[str] = []
    text: list[str] = []
    model: list[str] = []
    audio: list[str] = []
    video: list[str] = []
    container: list[str] = []
    unsupported: list[str] = []


class Folders(Closed):
    ignore: list[str] = []
    package_files: list[str] = []
    colour_targets: list[str] = []
    master_roles: list[str] = []
    copy_roles: list[str] = []
    thumbnail_roles: list[str] = []
    neutral_folders: list[str] = []
    text_sidecars: list[str] = []
    other_sidecars: list[str] = []
    sidecar_tokens: list[str] = []
    carrier_tokens: list[str] = []
    page_words: list[str] = []
    side_words: list[str] = []
    front_words: list[str] = []
    back_words: list[str] = []
    volume_words: list[str] = []
    camera_names: list[str] = []
    series_words: list[str] = []

    @model_validator(mode="after")
    def _targets_compile(self) -> Self:
        for pattern in self.colour_targets:
            _compiled(f"(?:{pattern})")
        return self


class Grouping(Closed):
    folder: str | None = Field(None, description="A folder below the root; * and ? are wildcards.")
    structure: Literal["compound", "batch"] = "compound"
    pattern: str | None = Field(
        None, description="A regular expression for a file's stem, with groups `work` and `order`."
    )

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.pattern is None:
            if self.folder is None:
                raise ValueError("a grouping names nothing. Give it a folder or a pattern")
            return self
        if "work" not in _compiled(self.pattern).groupindex:
            raise ValueError("the pattern does not mark the work's name. Add (?P<work>...)")
        return self


class Sheet(Closed):
    """Column names, in order of preference."""

    id: str | list[str] = []
    spare_id: str | list[str] = Field([], description="Used as the id only if no value repeats.")
    file: str | list[str] = []
    parent: str | list[str] = []
    children: str | list[str] = []
    order: str | list[str] = []
    format: str | list[str] = Field([], description="A MIME type, for a file given by URL.")


class Compounds(Closed):
    whole_only: bool = Field(False, description="List no pages for a multi-page file.")


class Classifier(Closed):
    """Replaces the calibrated thresholds."""

    route: float | None = Field(None, ge=0.5, le=1)
    type: float | None = Field(None, ge=0.5, le=1)
    contradict: float | None = Field(None, ge=0.5, le=1)


class Overrides(Closed):
    """One file of rules. Lists add to the shipped ones; single values replace them."""

    rule: list[Rule] = []
    grouping: list[Grouping] = []
    types: dict[str, ContentType] = {}
    vocabulary: Vocabulary = Field(default_factory=Vocabulary.model_construct)
    fields: Fields = Field(default_factory=Fields.model_construct)
    text_layer: TextLayerLimits = Field(default_factory=TextLayerLimits.model_construct)
    restrictions: Restrictions = Field(default_factory=Restrictions.model_construct)
    formats: Formats = Field(default_factory=Formats.model_construct)
    extensions: dict[str, list[str]] = {}
    folders: Folders = Field(default_factory=Folders.model_construct)
    sheet: Sheet = Field(default_factory=Sheet.model_construct)
    compounds: Compounds = Field(default_factory=Compounds.model_construct)
    classifier: Classifier = Field(default_factory=Classifier.model_construct)
