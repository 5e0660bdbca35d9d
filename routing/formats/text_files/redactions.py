"""What someone meant to take out of a PDF's page, and is still in it."""

from collections.abc import Iterator
from typing import Any

_DARK = 0.2  # of full brightness
_SMALLEST_BOX = 5  # points, each way. A rule or an underline is thinner.
_LONGEST_SIDE = 2000  # pixels, of a page that is drawn
_MARGIN = 0.25  # of a word's box on each side, which a hasty hand may leave uncovered
_EVEN = 4  # levels of grey, within which nothing can be made out


def unfinished_redactions(page: Any) -> Iterator[str]:
    """The words in each mark for redaction that was never applied, and those under black boxes."""
    import pymupdf

    for mark in page.annots([pymupdf.PDF_ANNOT_REDACT]):  # type: ignore[attr-defined]
        yield " ".join(page.get_textbox(mark.rect).split())
    may_cover = page.get_fonts() and any(map(_is_a_dark_box, page.get_cdrawings()))
    if may_cover and (words := list(_blacked_out(page))):
        yield " ".join(words)


def _is_a_dark_box(drawing: dict[str, Any]) -> bool:
    left, top, right, bottom = drawing["rect"]
    is_dark = max(drawing.get("fill") or [1]) <= _DARK
    return bool(is_dark and min(right - left, bottom - top) >= _SMALLEST_BOX)


def _blacked_out(page: Any) -> Iterator[str]:
    """The page is drawn, since only that tells a covered word from a light one on a dark ground."""
    import pymupdf
    from PIL import Image

    scale = min(2, _LONGEST_SIDE / max(page.rect.width, page.rect.height))
    zoom = pymupdf.Matrix(scale, scale)
    drawn = page.get_pixmap(matrix=zoom, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (drawn.width, drawn.height), drawn.samples)
    to_pixels = page.rotation_matrix * zoom
    for *corners, word, _, _, _ in page.get_text("words"):
        if sum(map(str.isalnum, word)) < 2:
            continue
        box = pymupdf.Rect(corners) * to_pixels
        across, down = box.width * _MARGIN, box.height * _MARGIN
        middle = (box + (across, down, -across, -down)).irect & drawn.irect  # noqa: RUF005
        if not middle.is_empty:
            levels = picture.crop(tuple(middle)).tobytes()
            if max(levels) <= min(_DARK * 255, min(levels) + _EVEN):
                yield word
