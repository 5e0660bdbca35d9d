"""Which files are records, and what each standard's names mean."""

from typing import Self

from pydantic import Field, model_validator

from classify_route.schemas.base import Closed
from classify_route.schemas.tables.patterns import compiled


class Pairs(Closed):
    """Fields that a record names itself. Each is an XPath; the last three start from `select`."""

    select: str
    name: str
    qualifier: str = "''"
    value: str = "."


class Standard(Closed):
    """An XML standard. Its XPaths start from a `root` or a level, and use no namespaces."""

    root: list[str] = Field([], description="The elements that begin a record, at any depth.")
    when: str = Field("true()", description="Tells it from others that have the same root.")
    levels: list[str] = Field([], description="Elements that begin a record within the record.")
    finding_aid: bool = Field(False, description="It speaks for its folder, whatever its name.")
    ignore: list[str] = Field([], description="What is not read: labels, or the work's own words.")
    internal: list[str] = Field([], description="Elements, from the root, that no job may carry.")
    fields: dict[str, list[str]] = Field({}, description="A plain name for what each XPath finds.")
    pairs: Pairs | None = None
    closes: dict[str, str] = Field({}, description="An access note, for each test that is true.")


class Licence(Closed):
    """A standard text, by its first and last words. Case and punctuation do not matter."""

    opens: str
    ends: str


class Records(Closed):
    xml: list[str] = []
    data: list[str] = []
    text: list[str] = []
    marc: list[str] = []
    triples: list[str] = []
    documents: list[str] = []
    keyed: list[str] = []
    notices: list[str] = []
    notes: list[str] = []
    guides: list[str] = []
    agreements: list[str] = []
    agreement_words: list[str] = []
    copy_fields: list[str] = []
    record_names: list[str] = []
    record_formats: list[str] = []
    possible_guides: list[str] = []
    guide_marks: list[str] = []
    deposit_licences: list[str] = []
    kept_in_licences: list[str] = []
    headers: list[str] = []
    list_fillers: list[str] = []
    software: list[str] = []
    software_keys: list[str] = []
    template_openings: list[str] = []
    error_marks: list[str] = []
    error_fields: list[str] = []
    markings: list[str] = []
    licences: list[Licence] = []
    generic_names: list[str] = []
    folders: list[str] = []
    not_records: list[str] = []
    own_words: list[str] = []
    entries: list[str] = []
    file_fields: list[str] = []
    id_fields: list[str] = []
    places: list[str] = []
    place_fillers: list[str] = []
    open_ended: list[str] = []
    range_columns: dict[str, str] = {}
    pointers: list[str] = []
    naming_attributes: list[str] = []
    idle_attributes: list[str] = []
    paragraphs: list[str] = []
    telling: list[str] = []
    descriptive: list[str] = []
    qualifiers: list[str] = []
    private: list[str] = []
    descriptive_tags: list[str] = []
    boilerplate: list[str] = []

    @model_validator(mode="after")
    def _patterns_compile(self) -> Self:
        for pattern in self.boilerplate:
            compiled(pattern)
        return self
