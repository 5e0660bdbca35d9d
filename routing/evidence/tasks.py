"""Reading files and sidecars, as work for the workers."""

import hashlib
import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from classify_route.routing.errors import FileFault
from classify_route.routing.evidence.probe import probe
from classify_route.routing.evidence.sidecars import probe_sidecar
from classify_route.routing.facts import Facts
from classify_route.routing.workshop import CachedTask

_LIBRARIES = ("PIL", "av", "lxml", "mutagen", "pillow_heif", "pylibmagic", "pymupdf", "tifffile")


@cache
def readers_version() -> str:
    """Changes with our readers' code, the limits, and any library that they use."""
    here = Path(__file__).parent
    version = hashlib.sha256()
    shared = [here.parent / name for name in ("facts.py", "limits.py", "documents.py")]
    for source in (*sorted(here.glob("*.py")), *shared):
        version.update(source.read_bytes())
    for name in _LIBRARIES:
        if (library := find_spec(name)) and library.origin:
            version.update(str(os.stat(library.origin).st_mtime_ns).encode())
    return version.hexdigest()[:16]


class ReadFile(CachedTask):
    name, label, batch = "facts", "Reading files", 128

    @property
    def version(self) -> str:
        return readers_version()

    def work(self, path: str, detail: None) -> bytes:
        return json.dumps(probe(Path(path))).encode()

    def is_lasting(self, result: bytes) -> bool:
        # A fault may be the disk's and not the file's.
        return Facts(*json.loads(result)).fault is None


class ReadSidecar(CachedTask):
    name, label, batch = "sidecar", "Reading OCR and transcripts", 32

    @property
    def version(self) -> str:
        return readers_version()

    def work(self, path: str, is_speech: bool) -> bytes:
        return json.dumps(probe_sidecar(Path(path), is_speech)).encode()

    def is_lasting(self, result: bytes) -> bool:
        return json.loads(result)[-1] is None


class HashFile(CachedTask):
    """A fingerprint would miss a muted passage, and the words taken out would be handed on."""

    name, label, version = "sha256", "Checking recordings", "1"

    def seconds(self, detail: None) -> float:
        return 3600

    def work(self, path: str, detail: None) -> bytes:
        try:
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest().encode()
        except OSError as error:
            raise FileFault(f"the file cannot be read: {error.strerror}") from None
