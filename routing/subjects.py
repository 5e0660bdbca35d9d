"""What the rules may see of an item."""

from classify_route.routing.collection import Collection
from classify_route.routing.item import Item
from classify_route.routing.rules.fields import flatten
from classify_route.routing.rules.local_rules import Subject


def folder_of(item: Item) -> str | None:
    """None for an item that is nowhere on the disk."""
    if item.folder is not None:
        return item.folder
    file = item.local_file
    return file and file.replace("\\", "/").rpartition("/")[0]


def subject_of(item: Item, collection: Collection) -> Subject:
    values = flatten(item.metadata) if item.metadata else []
    values += item.beside
    folder = folder_of(item)
    if folder is None:
        return Subject(item.facts, values)
    folders = collection.folders_of(folder)[0]
    filename = "" if item.folder is not None else (item.file or "")[len(folder) :].lstrip("/\\")
    shared = 0
    whole = item.parent
    if item.page:
        shared = len(folders) + 1
    elif whole and whole.whole and not whole.whole.tentative:
        outer = folder_of(whole)
        above = collection.folders_of(outer)[0] if outer else ()
        shared = len(above) if folders[: len(above)] == above else 0
    return Subject(item.facts, values, folders, filename, shared)
