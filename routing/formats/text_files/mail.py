"""An e-mail's heading and body. Of an attachment there is only its name."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from pathlib import Path
from typing import NamedTuple

from classify_route.routing.formats.text_files.html import decode_as_declared, html_text, parse_html
from classify_route.routing.formats.text_files.writer import joined
from classify_route.routing.values import limits
from classify_route.routing.values.errors import InputError, PastLimit

_HEADING = ("From", "To", "Cc", "Date", "Subject")
_HEADERS = re.compile(rb"(\xef\xbb\xbf)?(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*+)++")
_ONLY_IN_MAIL = re.compile(
    rb"^(MIME-Version|Message-ID|Received|Return-Path|Content-Type):", re.IGNORECASE | re.MULTILINE
)
# Before MIME, an attachment was pasted into the body.
_UUENCODED = re.compile(r"^begin [0-7]{3,4} (.+)\n([ -`]*\n)*+(end$)?", re.MULTILINE)


class Attachment(NamedTuple):
    name: str
    content: str | bytes  # text, where its message says how to decode it


def is_mail(head: bytes) -> bool:
    """A typed memo may open with "From:" too, so it takes a header that only programs write."""
    headers = _HEADERS.match(head)
    return bool(headers and _ONLY_IN_MAIL.search(headers[0]))


def read_mail(data: bytes, path: Path) -> str:
    return _message(_parsed(data, path), path, depth=0)


def mail_attachments(data: bytes, path: Path) -> Iterator[Attachment]:
    """At any depth, so those of an attached message too."""
    for part in filter(_is_attached, _parsed(data, path).walk()):
        name = _header_text(part.get_filename() or "", path)
        if part.is_multipart():
            texts = (_message(inner, path, depth=1) for inner in _parts(part))
            yield Attachment(name, joined(*texts))
        elif part.get_content_maintype() == "text" and part.get_content_subtype() != "rtf":
            yield Attachment(name, _text(part, path))
        elif isinstance(content := part.get_payload(decode=True), bytes):
            yield Attachment(name, content)


def _message(message: Message, path: Path, depth: int) -> str:
    return joined(_heading(message, path), *_body(message, path, depth))


def _parsed(data: bytes, path: Path) -> Message:
    try:
        return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise _too_deep(path) from None


def _is_attached(part: Message) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


def _heading(message: Message, path: Path) -> str:
    stated = (name for name in _HEADING if name in message)
    return "\n".join(f"{name}: {_header_text(message[name], path)}" for name in stated)


def _header_text(value: str, path: Path) -> str:
    try:
        pieces = [
            piece if isinstance(piece, str) else decode_as_declared(piece, path, charset)
            for piece, charset in decode_header(value)
        ]
    except (HeaderParseError, InputError, UnicodeError):
        pieces = [str(value)]
    return " ".join("".join(pieces).split())


def _body(part: Message, path: Path, depth: int) -> Iterator[str]:
    if depth > limits.NESTING:
        raise _too_deep(path)
    kind, inner = part.get_content_type(), _parts(part)
    if _is_attached(part) and (depth or kind not in ("text/plain", "text/html")):
        yield _attachment(_header_text(part.get_filename() or kind, path))
    elif kind == "multipart/alternative":
        # The plain one is first, but may be empty, or say only that there is another.
        readings = [joined(*_body(each, path, depth + 1)) for each in inner]
        fullest = max(map(len, readings), default=0)
        yield next((each for each in readings if 2 * len(each) >= fullest), "")
    elif kind == "message/rfc822":
        for forwarded in inner:
            yield _message(forwarded, path, depth + 1)
    elif inner:
        for each in inner:
            yield from _body(each, path, depth + 1)
    elif kind in ("text/plain", "text/html", "text/enriched"):
        yield _text(part, path)


def _parts(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [each for each in payload if isinstance(each, Message)]


def _text(part: Message, path: Path) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset()
    if not isinstance(data, bytes):
        return ""
    if part.get_content_subtype() == "html":
        return html_text(parse_html(data, path, charset))
    text = decode_as_declared(data, path, charset).replace("\r\n", "\n")
    return _UUENCODED.sub(lambda found: _attachment(found[1]), text).strip()


def _attachment(name: str) -> str:
    return f"[attachment: {name}]"


def _too_deep(path: Path) -> PastLimit:
    return PastLimit.in_file(path, f"is nested more than {limits.NESTING} deep. Flatten it.")
