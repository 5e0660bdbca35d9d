"""Tells a web site's or a repository's own files from the collection that it holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from urllib.parse import unquote

from classify_route.routing.files import disk
from classify_route.routing.files.collection import Collection
from classify_route.routing.layout.names import openings, words_of
from classify_route.routing.layout.tree import folder_of, upwards
from classify_route.routing.linking.index import Index
from classify_route.routing.rules.naming import Name, Naming
from classify_route.routing.rules.wildcards import Wildcards
from classify_route.routing.values.declaration import Declaration, with_parts
from classify_route.routing.values.faults import FileFault
from classify_route.routing.values.names import name_key

_PAGES = ("md", "markdown", "html", "htm", "rst")
_HTML = (".html", ".htm")
_ARTWORK = ("svg", "png", "gif")
_MANY = 10  # so many pages or pictures in one folder are what the site was made to show
_SMALL_SHARE = 5  # a fifth
_FRONT_MATTER = b"---"
_PAGE_BYTES = 100_000
_PICTURE = re.compile(r"(?:!\[|<img).*")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]+")
_TILES = "tiles and views that a site made of its pictures"
_OWN_FILE = "a web site's or a repository's own files"
# A picture that is cut up for zooming by IIIF, Zoomify or Deep Zoom, or scaled by Wax.
_TILE = re.compile(
    r"(?P<picture>.+)/(?P<region>full|square|[\d,]+)/(full|max|[\d,]+)/0/(default|native)\.\w+"
    r"|(?P<simple>.*derivatives/simple/[^/]+)/(thumbnail|fullwidth)\.jpg"
    r"|.+/TileGroup\d+/\d+-\d+-\d+\.jpg|.+_files/\d+/\d+_\d+\.\w+"
)


def site_files(paths: Sequence[str], collection: Collection, naming: Naming) -> dict[str, str]:
    """The files that only make a site or a repository work, each with the reason."""
    found = dict.fromkeys(_tiles(paths, collection, naming), _TILES)
    saved_pages = {f"{path.rpartition('.')[0]}_files" for path in paths if path.endswith(_HTML)}
    for path in paths if saved_pages else ():
        if folder_of(path) in saved_pages:
            found[path] = "what a browser saved with a web page"
    sites = _Sites(paths, collection, naming)
    for root, names in sites.files_by_root().items():
        found |= dict.fromkeys(sites.own_files(root, names), _OWN_FILE)
    return found


def is_a_site(folder: str, collection: Collection, naming: Naming) -> bool:
    """Whether the folder is the root of a web site or a repository."""
    names = set(map(str.lower, collection.listing(folder)))
    if any(map(naming.is_site_marker, names)):
        return True
    if "index.html" not in names and "readme.md" not in names:
        return False
    has_code = any(name.endswith((".css", ".js", ".py")) for name in names)
    return has_code or not names.isdisjoint(("license", "css", "js", "scripts"))


def left_out_of_its_sheet(
    paths: Sequence[str], own: Container[str], rows: Iterable[Declaration], index: Index
) -> dict[str, str]:
    """Where a site's rows name most of its media, these are the rest of its own files.

    They are its other pages, and the pictures that lie among its assets or that its pages show.
    """
    collection, naming = index.collection, index.naming
    rows = list(with_parts(rows))
    files = (file for row in rows for file in (row.file, *row.versions, *row.sidecars) if file)
    stems = {naming.content_stem(file) for file in files}
    folders = {row.file for row in rows if row.file and collection.is_folder(row.file)}
    names = [naming.parse(path) for path in paths if path not in own]
    media = [name for name in names if name.medium]
    others = []
    for name in media:
        is_in_a_row = any(name_key(stem) in stems for stem, _ in openings(name.stem))
        if not is_in_a_row and folders.isdisjoint(upwards(name.path)):
            others.append(name)
    if not others or 2 * len(others) >= len(media):
        return {}
    pages = (path for path in paths if path.lower().endswith((".md", ".yml", *_HTML)))
    text = unquote(b" ".join(_opening(page, collection) for page in pages).decode(errors="replace"))
    shown = set(_FILE_NAME.findall(text))
    found = {}
    for name in others:
        *steps, filename = name.path.split("/")
        is_an_asset = not set(steps).isdisjoint(naming.words.asset_folders)
        is_a_picture = name.medium == "still" and not name.is_document
        is_a_page = name.extension in _PAGES and not naming.is_record_file(filename)
        if is_a_page or (is_a_picture and (is_an_asset or filename in shown)):
            found[name.path] = "a site's own pages and pictures, which are in no row of its sheet"
    return found


def is_a_sites_sheet(path: str, collection: Collection, naming: Naming) -> bool:
    """Whether this clutter is configuration or a template, and so is no record."""
    is_named = naming.is_site_file(path.rpartition("/")[2])
    return path.endswith(".csv") and (is_named or _is_a_template(path, collection))


def is_made_by_a_site(path: str, reason: str) -> bool:
    """Whether this clutter is an item's page or tile, which has the item's name and is not it."""
    return reason == _TILES or path.rpartition(".")[2].lower() in _PAGES


def _tiles(paths: Sequence[str], collection: Collection, naming: Naming) -> set[str]:
    """Of a picture that is here only as IIIF tiles, the largest whole view is kept as its file."""
    tiles = {path: match for path in paths if (match := _TILE.fullmatch(path))}
    originals = set()
    for name in map(naming.parse, paths) if tiles else ():
        if name.medium == "still" and name.path not in tiles:
            originals |= {name.stem, f"{folder_of(name.path).rpartition('/')[2]}_{name.stem}"}
    views = [path for path, match in tiles.items() if match["region"] == "full" or match["simple"]]
    views.sort(key=collection.size)
    largest = {tiles[path]["picture"] or tiles[path]["simple"]: path for path in views}
    kept = {largest[picture] for picture in largest if picture.rpartition("/")[2] not in originals}
    return tiles.keys() - kept


def _is_a_template(path: str, collection: Collection) -> bool:
    """A site's builder fills in a data file that begins with front matter."""
    is_data = path.endswith((".json", ".csv", ".xml"))
    return is_data and _opening(path, collection, len(_FRONT_MATTER)) == _FRONT_MATTER


def _opening(path: str, collection: Collection, size: int = _PAGE_BYTES) -> bytes:
    try:
        with disk.open_file(collection.path(path)) as file:
            return file.read(size)
    except (OSError, FileFault):
        return b""


def _is_shown(path: str, markdown: str) -> bool:
    return path in markdown and any(path in line for line in _PICTURE.findall(markdown))


class _Sites:
    def __init__(self, paths: Sequence[str], collection: Collection, naming: Naming) -> None:
        self._paths, self._collection, self._naming = paths, collection, naming
        self._lists = lists = naming.words
        self._is_code_folder = Wildcards(lists.site_folders).matches

    def files_by_root(self) -> dict[str, list[Name]]:
        """The files of each outermost folder that is a site."""
        folders = dict.fromkeys(map(folder_of, self._paths))
        every = {above for folder in folders for above in upwards(folder)}
        roots = {folder for folder in every if is_a_site(folder, self._collection, self._naming)}
        files: dict[str, list[Name]] = {}
        for path in self._paths if roots else ():
            if around := [folder for folder in upwards(folder_of(path)) if folder in roots]:
                files.setdefault(around[-1], []).append(self._naming.parse(path))
        return files

    def own_files(self, root: str, names: Sequence[Name]) -> list[str]:
        """Its code and templates, the pictures that adorn it, and the pages that speak of it."""
        own = {name.path for name in names if self._is_machinery(root, name)}
        media = [n for n in names if n.medium not in (None, "text") and n.path not in own]
        own.update(self._adornments(root, media), self._shown_in_the_readme(root, media))
        media = [name for name in media if name.path not in own]
        pages = [n for n in names if n.extension in _PAGES and n.path not in own]
        in_folder = Counter(folder_of(page.path) for page in pages)
        others = [n for n in names if n.extension not in _PAGES and n.path not in own]
        # A page that has the name of a sheet or of data shows that, and is not its text.
        stems = {name_key(n.stem) for n in others if n.medium or n.extension == "xml"}
        for page in pages:
            count = in_folder[folder_of(page.path)]
            # Markdown beside a larger collection of media is the site's manual.
            are_many = count >= _MANY and (page.path.lower().endswith(_HTML) or count > len(media))
            is_shown = are_many or (count > len(media) and "/" in page.path)
            is_a_text = name_key(page.stem) in stems
            is_made_from_rows = self._steps(root, page)[0].startswith("_") and len(media) >= count
            is_a_record = self._naming.is_record_file(page.path.rpartition("/")[2])
            if not is_a_record and (is_made_from_rows or not (is_shown or is_a_text)):
                own.add(page.path)
        return [name.path for name in names if name.path in own]

    def _adornments(self, root: str, media: Sequence[Name]) -> Iterator[str]:
        """A few pictures that are named or placed as a site's. Many are a collection."""
        is_an_asset = {name: self._is_an_asset(root, name) for name in media}
        are_the_collection = 2 * sum(is_an_asset.values()) >= len(media)
        by_folder = defaultdict(list)
        for name in (each for each in media if each.medium == "still"):
            words = words_of(name.stem)
            is_artwork = name.extension in _ARTWORK or len(words) == 1
            is_named = is_artwork and not set(words).isdisjoint(self._lists.site_pictures)
            if is_named or (is_an_asset[name] and not are_the_collection):
                by_folder[folder_of(name.path)].append(name)
        most = max(_MANY, len(media) // _SMALL_SHARE)
        for names in by_folder.values():
            yield from (n.path for n in names if len(names) < most or n.extension == "svg")
        originals = {self._likeness(name) for name in media if not is_an_asset[name]}
        yield from (n.path for n in media if is_an_asset[n] and self._likeness(n) in originals)

    def _likeness(self, name: Name) -> tuple[str, str, int]:
        """The same for a file and the copy that the site publishes."""
        return name.stem, name.extension, self._collection.size(name.path)

    def _shown_in_the_readme(self, root: str, media: Sequence[Name]) -> list[str]:
        """The few pictures of a folder that the readme shows each of. It may show a sample too."""
        readme = self._collection.find(f"{root}/README.md".lstrip("/"))
        if readme is None:
            return []
        text = unquote(_opening(readme, self._collection).decode(errors="replace"))
        by_folder = defaultdict(list)
        for name in media:
            by_folder[folder_of(name.path)].append(name)
        shown = []
        for names in (each for each in by_folder.values() if len(each) < _MANY):
            if all(_is_shown("/".join(self._steps(root, name)), text) for name in names):
                shown += [name.path for name in names]
        return shown if _MANY * len(shown) <= len(media) else []

    def _is_machinery(self, root: str, name: Name) -> bool:
        *folders, filename = self._steps(root, name)
        if self._naming.is_site_file(filename):
            return True
        if any(map(self._is_code_folder, folders)):
            return name.medium in (None, "text") or name.extension in _ARTWORK
        return name.medium is None and _is_a_template(name.path, self._collection)

    def _is_an_asset(self, root: str, name: Name) -> bool:
        folders = self._steps(root, name)[:-1]
        last_words = {word for folder in folders for word in words_of(folder)[-1:]}
        is_named = not last_words.isdisjoint(self._lists.asset_folders)
        return is_named or any(map(self._is_code_folder, folders))

    def _steps(self, root: str, name: Name) -> list[str]:
        return name.path.removeprefix(f"{root}/").split("/")
