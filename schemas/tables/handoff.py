"""Which fields may leave in a job or an export, and how much in a request."""

from typing import Annotated

from pydantic import Field

from classify_route.schemas.base import Closed


class Handoff(Closed):
    send: list[str] = Field([], description="Whole names of fields that go, whatever else is said.")
    keep: list[str] = Field([], description="Whole names of fields that stay, even if in `send`.")
    private: list[str] = Field([], description="A field with one of these in its name stays.")
    not_private: list[str] = Field([], description="Words that only have a private one in them.")
    private_numbers: list[str] = Field(
        [], description="Kinds of the screen whose numbers are taken out of any field that goes."
    )
    internal_marks: list[Annotated[str, Field(pattern="=")]] = Field(
        [], description="Each is `key = value`, and keeps back the set of keys that has it."
    )
    describing: list[str] = Field([], description="Words that make a column's name a description.")
    modifiers: list[str] = Field([], description="The other words that such a name may have.")


class RequestBudget(Closed):
    """The upper bounds are those of the stricter provider."""

    pictures: int = Field(0, ge=0, le=100, description="The most pages and frames in a request.")
    picture_size: int = Field(2000, ge=64, le=2000, description="Pixels on the longer side.")
    film_frames: int = Field(0, ge=0, le=100, description="The frames that are taken of a film.")
    characters: int = Field(100, ge=100, le=1_000_000, description="Of OCR and transcript.")
    answer_tokens: int = Field(1, ge=1, description="The most that an answer may take.")
