"""The institution's defaults."""

from typing import Any

from pydantic import Field

from classify_route.schemas.base import Open


class ApplicationProfile(Open):
    """The institution's default schema and vocabularies."""

    target_schema: str | None = Field(None, description="With MODS, documents go to MODS.")
    controlled_vocabularies: list[Any] | dict[str, Any] = Field(
        default_factory=list,
        description="Vocabulary names, or field names with theirs. They go into the prompt.",
    )
