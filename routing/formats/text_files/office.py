"""The words of Word 97 and Outlook files, which libraries read."""

from pathlib import Path

from classify_route.routing.files.parsing import read_bytes
from classify_route.routing.formats.text_files.html import html_text, parse_html
from classify_route.routing.formats.text_files.mail import Attachment
from classify_route.routing.formats.text_files.writer import joined, plain_page
from classify_route.routing.values import limits
from classify_route.routing.values.errors import InputError

# Outlook's list of recipients has the blind copies too, so these properties are read instead.
_DISPLAY_TO, _DISPLAY_CC = 0x0E04, 0x0E03


def read_word_97(path: Path) -> str:
    from office_oxide import Document, OfficeOxideError

    data = read_bytes(path, limits.SIDECAR_BYTES)
    try:
        return plain_page(Document.from_bytes(data, "doc").plain_text()).strip()
    except OfficeOxideError as error:
        raise _unreadable(path, error) from None


def read_outlook(path: Path) -> str:
    """As for any e-mail: its heading, its body, and the names of its attachments."""
    from oxmsg import Message

    data = read_bytes(path, limits.SIDECAR_BYTES)
    try:
        message = Message.load(data)
        heading = {
            "From": message.sender,
            "To": message.properties.str_prop_value(_DISPLAY_TO),
            "Cc": message.properties.str_prop_value(_DISPLAY_CC),
            "Date": message.sent_date,
            "Subject": message.subject,
        }
        body, page = message.body, None if message.body else message.html_body
        attached = [f"[attachment: {each.file_name}]" for each in message.attachments]
    except Exception as error:  # the library raises anything at a damaged file
        raise _unreadable(path, error) from None
    if page:
        body = html_text(parse_html(page.encode(), path, "utf-8"))
    lines = "\n".join(f"{name}: {value}" for name, value in heading.items() if value)
    return plain_page(joined(lines, (body or "").replace("\r\n", "\n").strip(), *attached))


def outlook_attachments(path: Path) -> list[Attachment]:
    from oxmsg import Message

    data = read_bytes(path, limits.SIDECAR_BYTES)
    try:
        attached = Message.load(data).attachments
        return [Attachment(each.file_name or "", each.file_bytes or "") for each in attached]
    except Exception as error:  # the library raises anything at a damaged file
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError.in_file(path, f"cannot be read ({error}). Save it as DOCX or as text.")
