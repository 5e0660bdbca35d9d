"""A run manifest on disk: loaded whole, checked, and saved only when it has changed."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from classify_route.routing import limits
from classify_route.routing.documents import parse_json, problems, read_bytes, refusal, validated
from classify_route.routing.errors import InputError
from classify_route.routing.storage import write_atomically
from classify_route.schemas.manifest import MANIFEST_VERSION, ArrivingItem, ArrivingManifest

_ENOUGH_PROBLEMS = 1000


@dataclass
class Manifest:
    path: Path | None  # None where the run only prints
    document: dict[str, Any]
    _file_digest: bytes | None = None  # None where there was no file
    _content_digest: bytes | None = None  # of its content as we would write it

    @classmethod
    def new(cls, path: Path | None, run_id: str) -> "Manifest":
        return cls(path, {"manifest_version": MANIFEST_VERSION, "run_id": run_id})

    @classmethod
    def load(cls, path: Path) -> "Manifest":
        data = read_bytes(path, limits.MANIFEST_BYTES)
        file_digest = hashlib.sha256(data).digest()
        manifest = cls(path, parse_json(data, path), file_digest)
        del data
        _check(manifest.document, path)
        if "routing" in manifest.document:
            manifest._content_digest = hashlib.sha256(manifest.render()).digest()
        return manifest

    def render(self) -> bytes:
        return to_json(self.document, indent=2)

    def differs_from(self, rendered: bytes) -> bool:
        return hashlib.sha256(rendered).digest() != self._content_digest

    def is_stale(self) -> bool:
        """Whether someone else has written the file since it was loaded."""
        try:
            with open(self.path or "", "rb") as file:
                return hashlib.file_digest(file, "sha256").digest() != self._file_digest
        except OSError:
            return self._file_digest is not None

    def write(self, rendered: bytes) -> None:
        assert self.path
        if len(rendered) >= limits.MANIFEST_BYTES:
            raise InputError(f"{self.path}: would pass the limit of 2 GiB. Route it in parts.")
        data = rendered + b"\n"
        write_atomically(self.path, data)
        self._file_digest = hashlib.sha256(data).digest()
        self._content_digest = hashlib.sha256(rendered).digest()


def entry_id(entry: dict[str, Any]) -> str:
    name: str = entry.get("id") or entry["file"]
    return name


def _check(document: Any, path: Path) -> None:
    if not isinstance(document, dict):
        raise InputError(
            f'{path}: is not a run manifest. Write {{"items": [{{"file": "a.tif"}}]}}.'
        )
    version = document.get("manifest_version")
    if type(version) is int and version > MANIFEST_VERSION:
        raise InputError(
            f"{path}: has manifest_version {version}, and this release reads version "
            f"{MANIFEST_VERSION}. Upgrade classify-route."
        )
    validated(ArrivingManifest, document, path)
    found = []
    for key in ("items", "retired"):
        for problem in entry_problems(document.get(key) or [], key, path):
            found.append(problem)
            if len(found) >= _ENOUGH_PROBLEMS:
                break
    if found:
        raise refusal(found)


def entry_problems(entries: list[Any], key: str, path: Path) -> Iterator[str]:
    first: dict[str, int] = {}
    validate = ArrivingItem.model_validate
    for index, entry in enumerate(entries):
        try:
            validate(entry)
        except ValidationError as error:
            yield from problems(error, ArrivingItem, path, (key, index))
            continue
        if not (entry.get("id") or entry.get("file")):
            yield f'{path}, {key}[{index}]: has no "file" and no "id". Give it one.'
        elif (other := first.setdefault(entry_id(entry), index)) != index:
            yield (
                f'{path}, {key}[{index}]: id "{entry_id(entry)}" is also on {key}[{other}]. '
                "Give each item its own id."
            )
