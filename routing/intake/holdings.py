"""Takes in a folder, with or without an inventory: from its files to its works."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from classify_route.routing.collection import Collection, name_key
from classify_route.routing.intake.folders import Arranger, Declarations
from classify_route.routing.intake.ledger import Ledger, Use
from classify_route.routing.intake.matching import Matcher, tidy
from classify_route.routing.intake.names import Naming
from classify_route.routing.intake.reconcile import beyond_root, reconcile
from classify_route.routing.intake.sheet import Inventory
from classify_route.routing.intake.structures import Structures, structure_reader
from classify_route.routing.intake.survey import Survey
from classify_route.routing.intake.table import SHEETS
from classify_route.routing.intake.tree import preorder
from classify_route.routing.intake.versions import Piece, Sorted, sort_files
from classify_route.routing.intake.walk import walk
from classify_route.routing.item import Item, Problem
from classify_route.routing.rules.fields import Values, flatten
from classify_route.routing.verdict import Hold


@dataclass
class Holdings:
    collection: Collection
    naming: Naming
    declarations: Declarations
    ours: frozenset[str]  # paths below the root that are the run's own, and no part of it
    ledger: Ledger

    def works_in(self, start: str, passed_over: frozenset[str] = frozenset()) -> list[Item]:
        paths, faults = walk(self.collection, start, self.naming, self.ours, self.ledger)
        paths = [path for path in self._without_sheets(paths, start) if path not in passed_over]
        return [*self._arrange(paths, start, self.declarations)[0], *faults]

    def with_inventory(self, start: str, inventory: Inventory, rows_only: bool) -> list[Item]:
        paths, faults = walk(self.collection, start, self.naming, self.ours, self.ledger)
        matcher = Matcher(paths, self.naming)
        if isinstance(inventory, Survey):
            return [*self._surveyed(start, inventory, matcher, rows_only), *faults]
        matches = {row: matcher.match(row) for row in inventory}
        said = replace(
            self.declarations,
            described_files={file: row for row, match in matches.items() for file in match.files},
            described_folders=frozenset(m.folder for m in matches.values() if m.folder),
            described_names=frozenset(
                name_key(r.id or "") for r, m in matches.items() if not m.files
            ),
        )
        paths = self._without_sheets(paths, start, said.described_files, quietly=True)
        works, folders = self._arrange(paths, start, said)
        found = list(preorder([*works, *faults]))
        items = reconcile(found, matches, folders, rows_only, self.ledger)
        for item in set(found).difference(items):
            files = (item.file, *item.versions, *item.sidecars)
            self.ledger.files |= {f: Use.UNLISTED for f in files if f and f in self.ledger.files}
        return items

    def _surveyed(
        self, start: str, survey: Survey, matcher: Matcher, rows_only: bool
    ) -> Iterator[Item]:
        """Files that are here are grouped as usual. Each of the others is an item of its own."""
        types, absent, added = {}, {}, {}
        for name, mime_type in survey.mime_types.items():
            found = matcher.find(name)
            added[found.files[0] if found and found.files else tidy(name)] = survey.added.get(name)
            if found and found.files:
                types[found.files[0]] = mime_type
            elif not self.naming.is_clutter(posixpath.basename(tidy(name))):
                absent[tidy(name)] = mime_type
        unlisted = sorted(matcher.paths - types.keys())
        self.ledger.files_without_rows += unlisted
        self.ledger.files |= dict.fromkeys(unlisted if rows_only else (), Use.UNLISTED)
        paths = sorted(types) if rows_only else self._without_sheets(sorted(matcher.paths), start)
        for item in preorder(self._arrange(paths, start, self.declarations)[0]):
            if types.get(item.file or ""):
                item.given = {"mime_type": types[item.file or ""]}
            for file in (item.file, *item.versions, *item.sidecars):
                item.around = [*item.around, *flatten(added.get(file or "") or {})]
            yield item
        # Folders above the surveyed one say nothing of its files.
        top = posixpath.commonprefix(
            [name for name in absent if name[:1] == "/" or name[1:2] == ":"]
        )
        for name, mime_type in absent.items():
            file = name.removeprefix(top[: top.rfind("/") + 1])
            self.ledger.rows_without_files.append(file)
            given = {"mime_type": mime_type} if mime_type else None
            yield Item(file, file, given=given, metadata=added[name], problem=beyond_root(file))

    def _arrange(
        self, paths: Sequence[str], start: str, said: Declarations
    ) -> tuple[list[Item], dict[str, Item]]:
        wholes, others = self._structures(paths)
        claims = {
            file: part
            for part in preorder(wholes)
            for file in (part.file, *part.versions)
            if file and part.parent
        }
        named = {**claims, **said.described_files}
        files = sort_files(others, named, self.collection, self.naming, self.ledger)
        self._give_to_structures(files, wholes)
        arranger = Arranger(files, said, self.collection, self.naming, self.ledger)
        works = arranger.arrange(files.homes.get(start, start))
        by_home = arranger.wholes_by_home
        self._describe_folders(files, works, by_home)
        return works, {real: by_home[home] for real, home in files.homes.items() if home in by_home}

    def _structures(self, paths: Sequence[str]) -> tuple[list[Item], list[str]]:
        wholes, others, seen = [], [], set()
        of_batches: dict[str | None, Values] = {}
        for path in paths:
            reader = structure_reader(self.collection.path(path))
            if reader is None:
                others.append(path)
                continue
            whole = Item(path, path)
            is_batch = Structures(self.collection, self.naming).expand(whole, path, reader)
            files = tuple(part.file for part in whole.parts)
            # NDNP ships each METS twice, as made and as validated.
            if is_batch or (files and files in seen):
                self.ledger.files[path] = Use.PACKAGE
                for file in files if is_batch else ():
                    of_batches.setdefault(file, []).extend(flatten(whole.metadata or {}))
            else:
                seen.add(files)
                wholes.append(whole)
        for whole in wholes:
            whole.around = of_batches.get(whole.file, ())
        parts = [part for whole in wholes for part in whole.parts if part.local_file]
        claimants: dict[str | None, list[str]] = {}
        for whole in wholes:
            for file in {part.local_file for part in whole.parts}:
                claimants.setdefault(file, []).append(whole.id)
        for part in parts:
            if len(rivals := claimants[part.file]) > 1:
                reason = f"its file is claimed twice: {part.file} is in {rivals[0]} and {rivals[1]}"
                part.problem = Problem(Hold.STRUCTURE, reason)
        return wholes, others

    def _give_to_structures(self, files: Sorted, wholes: list[Item]) -> None:
        """A declared file takes its undeclared versions and sidecars along."""
        owners = {
            file: item
            for item in preorder(wholes)
            for file in (*item.sidecars, *item.versions, item.file)
        }
        loose = []
        for piece in files.pieces if wholes else ():
            item = piece.item
            content = (item.file or "", *item.versions)
            if owner := next((owners[file] for file in content if file in owners), None):
                owner.versions += tuple(file for file in content if file not in owners)
                owner.sidecars += tuple(file for file in item.sidecars if file not in owners)
            else:
                loose.append(piece)
        if wholes:
            files.pieces = loose
        for whole in wholes:
            folder, name = posixpath.split(whole.file or "")
            while folder not in files.homes and folder:
                folder = posixpath.dirname(folder)
            files.pieces.append(Piece(whole, files.homes[folder], name, "structure"))

    def _describe_folders(
        self, files: Sorted, works: list[Item], wholes: Mapping[str, Item]
    ) -> None:
        """A folder's MODS describes its whole. In a batch it can still restrict every item."""
        if not files.descriptions:
            return
        items = list(preorder(works))
        by_name = {item.id: item for item in items if item.whole}
        batches = {}
        for home, sidecars in files.descriptions.items():
            whole = wholes.get(home) or by_name.get(home)
            if whole and not (whole.whole and whole.whole.tentative):
                whole.sidecars += tuple(sidecars)
            else:
                batches[home] = tuple(sidecars)
        for item in items if batches else ():
            home = files.homes.get(posixpath.dirname(item.file or ""), "")
            homes = ["/".join(home.split("/")[:depth]) for depth in range(home.count("/") + 2)]
            item.folder_sidecars += tuple(
                s for h in dict.fromkeys(homes) for s in batches.get(h, ())
            )

    def _without_sheets(
        self,
        paths: Sequence[str],
        start: str,
        named: Mapping[str, object] | None = None,
        quietly: bool = False,
    ) -> list[str]:
        """A spreadsheet at the top of a collection is about it, and not of it."""
        kept = []
        for path in paths:
            if path.lower().endswith(SHEETS) and path not in (named or ()):
                folder = posixpath.dirname(path)
                if folder == start or posixpath.basename(folder) in ("_data", "metadata"):
                    self.ledger.files[path] = Use.PACKAGE
                    if not quietly:
                        self.ledger.warnings.append(
                            f"{path} is set aside unread. If it describes these files, add "
                            "--inventory, or its restrictions will be missed."
                        )
                    continue
            kept.append(path)
        return kept
