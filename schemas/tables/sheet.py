"""A sheet's columns, and the words that its cells use."""

from pydantic import Field

from classify_route.schemas.base import Closed

Names = str | list[str]


class SheetWords(Closed):
    """Words that say what a column, a row or a tab is."""

    fillers: list[str] = Field(default=[], description="They add nothing to a column of copies.")
    collection_levels: list[str] = Field(default=[], description="A row of this level is no work.")
    work_levels: list[str] = []
    file_levels: list[str] = Field(
        default=[], description="A row of this level is one file of a work."
    )
    headings: list[str] = Field(default=[], description="What a heading or a note opens with.")
    looking_ahead: list[str] = []
    looking_back: list[str] = Field(
        default=[], description="A note with one covers the rows above too."
    )
    looks: list[str] = Field(default=[], description="How a legend says that rows are marked.")
    closed_lists: list[str] = Field(
        default=[], description="Names of sheets that list closed items."
    )
    lists_of_terms: list[str] = Field(
        default=[], description="The same, if no column is on access."
    )
    private_columns: list[str] = Field(
        default=[], description="A workbook with one of these is a record, and no work."
    )
    qualities: list[str] = Field(
        default=[], description="a.high.mp4 and a.low.mp4 stand for a.mp4."
    )
    own_headers: list[list[str]] = Field(
        default=[], description="Of the sheets that this tool writes."
    )


class Sheet(Closed):
    """Column names, in order of preference."""

    id: Names = []
    spare_id: Names = Field(default=[], description="Used as the id only if no value repeats.")
    alias: Names = Field(default=[], description="Another name for a row, which links may use.")
    work: Names = Field(default=[], description="A key that the rows of one work share.")
    file: Names = []
    part: Names = Field(default=[], description="Each names one side or part of the row's work.")
    folder: Names = Field(default=[], description="The folder that the row's files are in.")
    master: Names = []
    derivative: Names = Field(default=[], description="An intermediate, service or access copy.")
    thumbnail: Names = []
    text: Names = Field(default=[], description="A file of OCR, a transcript or captions.")
    parent: Names = []
    children: Names = []
    collection: Names = Field(default=[], description="The id of a collection's row.")
    order: Names = []
    label: Names = Field(default=[], description="Says which side or page of its work a row is.")
    level: Names = Field(default=[], description="Says if a row is a collection, a work or a file.")
    spare_level: Names = Field(
        default=[], description="Used as the level if a row says work or file."
    )
    format: Names = Field(default=[], description="A MIME type, for a file given by URL.")
    words: SheetWords = SheetWords()
