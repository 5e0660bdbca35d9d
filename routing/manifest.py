"""A run manifest on disk: loaded whole, checked, and saved only when it has changed."""

import hashlib
from collections.abc import Iterator, Mapping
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
_ITEMS_A_PIECE = 100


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
            manifest._content_digest = _digest(manifest.render())
        return manifest

    @property
    def routing(self) -> Mapping[str, Any]:
        """What its saved routes were made from. Empty if it has none."""
        return self.document.get("routing") or {}

    def render(self) -> list[bytes]:
        """In pieces, since one buffer for a million items is copied each time that it grows."""
        pieces: list[bytes] = []
        for key, value in self.document.items():
            pieces.append(b",\n" if pieces else b"{\n")
            if type(value) is not list or len(value) <= _ITEMS_A_PIECE:
                pieces.append(to_json({key: value}, indent=2)[2:-2])
                continue
            opening = b"  " + to_json(key) + b": [\n"
            for start in range(0, len(value), _ITEMS_A_PIECE):
                text = to_json({key: value[start : start + _ITEMS_A_PIECE]}, indent=2)
                pieces += [b",\n" if start else opening, text[2 + len(opening) : -len(b"\n  ]\n}")]]
            pieces.append(b"\n  ]")
        return [*pieces, b"\n}\n"]

    def differs_from(self, rendered: list[bytes]) -> bool:
        return self._content_digest is None or _digest(rendered) != self._content_digest

    def is_stale(self) -> bool:
        """Whether someone else has written the file since it was loaded."""
        try:
            with open(self.path or "", "rb") as file:
                return hashlib.file_digest(file, "sha256").digest() != self._file_digest
        except OSError:
            return self._file_digest is not None

    def write(self, rendered: list[bytes]) -> None:
        assert self.path
        if sum(map(len, rendered)) > limits.MANIFEST_BYTES:
            raise InputError(f"{self.path}: would pass the limit of 2 GiB. Route it in parts.")
        write_atomically(self.path, *rendered)
        self._file_digest = self._content_digest = _digest(rendered)


def _digest(pieces: list[bytes]) -> bytes:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.digest()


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
