"""A model's own files: in a folder, or fetched from the Hugging Face hub."""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from classify_route.routing.values.errors import ModelUnavailable

_BUSY = (429, 500, 502, 503, 504)
_WAITS = (1, 2, 4, 8)  # seconds before each further try
_ANSWER_SECONDS, _LOCK_SECONDS = 300, 3600
_LENGTH_BYTES = 8  # a safetensors file opens with the length of its header
_PIECE = 16 * 1024**2

Answer = TypeVar("Answer")


def model_file(
    source: str,
    file: str,
    *,
    offline: bool,
    announce: Callable[[str], None],
    tensors: str | None = None,
) -> Path:
    """`source` is an absolute folder or `org/name@revision`.

    Of a file of weights, only the tensors whose names start with `tensors` are fetched.
    """
    if Path(source).is_absolute():
        if not Path(source, file).is_file():
            raise ModelUnavailable(
                f"{source} has no {file}. Name a whole model's folder (`--model`)."
            )
        return Path(source, file)

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub

    repository, _, revision = source.partition("@")
    try:
        cached = hub.try_to_load_from_cache(repository, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        is_offline = offline or hub.is_offline_mode()
        if tensors:
            part = hub.cached_assets_path("classify-route", repository, revision) / (tensors + file)
            if not (part.exists() or is_offline):
                url = hub.hf_hub_url(repository, file, revision=revision)
                _fetch_tensors(url, tensors, part, partial(_announced, repository, announce))
            if part.exists():
                return part
        elif not is_offline:
            return _fetch(repository, file, revision, announce)
    except Exception as error:  # The hub's client passes on the errors of several libraries.
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(
            f"{source} cannot be fetched ({cause}). Check its name and the network, "
            "or name a folder that holds it (`--model`)."
        ) from error
    raise ModelUnavailable(
        f"{repository} is not on this machine, and the run is offline. "
        f"Fetch it with a network (`classify-route model --model {source}`), "
        "or name a folder that holds it (`--model`)."
    )


def _fetch(repository: str, file: str, revision: str, announce: Callable[[str], None]) -> Path:
    import huggingface_hub as hub

    url = hub.hf_hub_url(repository, file, revision=revision)
    size = _patiently(lambda: hub.get_hf_file_metadata(url).size)
    bar = _announced(repository, announce, size or 0)
    return Path(
        _patiently(lambda: hub.hf_hub_download(repository, file, revision=revision, tqdm_class=bar))
    )


def _fetch_tensors(url: str, prefix: str, target: Path, bar_for: Callable[[int], Any]) -> None:
    """Writes a safetensors file that has only these. A fetch that was cut off goes on."""
    from filelock import FileLock

    data_start = _LENGTH_BYTES + int.from_bytes(_stretch(url, 0, _LENGTH_BYTES), "little")
    listed = json.loads(_stretch(url, _LENGTH_BYTES, data_start))
    header, stretches = _packed_together({k: v for k, v in listed.items() if k.startswith(prefix)})
    size = sum(end - start for start, end in stretches)
    bar = bar_for(size)
    unfinished = target.with_suffix(".partial")
    with FileLock(target.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        if target.exists():
            return
        with unfinished.open("ab") as saved, bar(total=size, unit="B", unit_scale=True) as progress:
            saved.write(header[saved.tell() :])
            due = len(header)  # the file's length once the piece in hand is saved
            for start, end in stretches:
                for position in range(start, end, _PIECE):
                    length = min(_PIECE, end - position)
                    due += length
                    if missing := max(0, due - saved.tell()):
                        stop = data_start + position + length
                        saved.write(_stretch(url, stop - missing, stop))
                    progress.update(length)
        unfinished.replace(target)


def _packed_together(tensors: Mapping[str, Any]) -> tuple[bytes, list[tuple[int, int]]]:
    """The header of a file of these tensors alone, and where their bytes lie in the whole one."""
    moved = {}
    stretches: list[tuple[int, int]] = []
    size = 0
    for name in sorted(tensors, key=lambda each: tensors[each]["data_offsets"]):
        start, end = tensors[name]["data_offsets"]
        moved[name] = tensors[name] | {"data_offsets": [size, size + end - start]}
        size += end - start
        if stretches and stretches[-1][1] == start:
            start = stretches.pop()[0]
        stretches.append((start, end))
    header = json.dumps(moved).encode()
    return len(header).to_bytes(_LENGTH_BYTES, "little") + header, stretches


def _stretch(url: str, start: int, end: int) -> bytes:
    import huggingface_hub as hub
    from huggingface_hub import utils

    def ask() -> bytes:
        headers = utils.build_hf_headers() | {"Range": f"bytes={start}-{end - 1}"}  # type: ignore[attr-defined]
        response = hub.get_session().get(url, headers=headers, timeout=_ANSWER_SECONDS)
        utils.hf_raise_for_status(response)  # type: ignore[attr-defined]
        return response.content

    content = _patiently(ask)
    if len(content) != end - start:
        raise OSError("the hub did not send the part that was asked for")
    return content


def _announced(repository: str, announce: Callable[[str], None], size: int) -> Any:
    """Says what is about to be fetched, and gives the class of its progress bar."""
    from huggingface_hub.utils.tqdm import tqdm

    if megabytes := round(size / 1e6):
        announce(f"Fetching {repository} ({megabytes:,} MB). This happens once.")

    class Bar(tqdm):
        def __init__(self, *arguments: object, **options: object) -> None:
            options["disable"] = not (megabytes and sys.stderr.isatty())
            super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

    return Bar


def _patiently(ask: Callable[[], Answer]) -> Answer:
    """A busy hub is asked again. Its own client does that for only some of its requests."""
    from huggingface_hub.errors import HfHubHTTPError

    for seconds in _WAITS:
        try:
            return ask()
        except HfHubHTTPError as error:
            if error.response.status_code not in _BUSY:
                raise
        time.sleep(seconds)
    return ask()
