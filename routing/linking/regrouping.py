"""Applies people's splits, joins, versions and settings aside to the graph, oldest first.

Whatever is moved goes on following all that held it, so that no regrouping lifts a restriction.
"""

import posixpath
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from classify_route.routing.item import AnyPlaced, Item, preorder
from classify_route.routing.linking import obstacles
from classify_route.routing.linking.following import Follower, Retagged
from classify_route.routing.linking.graph import Node, in_order, node_for
from classify_route.routing.manifest.decisions import (
    A_FILE,
    BACK_AND_FRONT,
    FRONT_AND_BACK,
    REGROUPINGS,
    TAKING_OUT,
    Action,
    Decision,
    said,
    standing,
)
from classify_route.routing.manifest.fingerprints import Fingerprints
from classify_route.routing.rules.naming import Naming
from classify_route.routing.values.declaration import Authority, Declaration, Source, Use, Whole
from classify_route.routing.values.verdict import Step

Member = Mapping[str, Any]  # as schemas.manifest.Member
_Cuts = Mapping[Node, Decision]
_A_PERSON = Source(Authority.PERSON)


class Regrouped(NamedTuple):
    """The graph as people have regrouped it."""

    nodes: Sequence[Node]
    uses: Mapping[str, Use] = {}  # of the files that were set aside or made versions
    applied: Mapping[str, list[Decision]] = {}  # to each id and file
    rescans: Mapping[str, str] = {}  # the new fingerprint of each member that was scanned again
    warnings: Sequence[str] = ()


class Past(NamedTuple):
    """What earlier runs knew, by which a new scan is told from another file under its name."""

    fingerprints: Container[str]
    rescans: Mapping[str, str]
    retagged: Retagged


def regroup(
    nodes: Sequence[Node],
    decisions: Sequence[Decision],
    files: Iterable[str],
    past: Past,
    prints: Fingerprints,
    naming: Naming,
) -> Regrouped:
    """`files` are all that the run knows, since a decision may be on one that is no item."""
    wanted = [d for d in standing(decisions) if d["action"] in REGROUPINGS and d.get("members")]
    if not wanted:
        return Regrouped(nodes)
    regrouper = _Regrouper(_Tree(nodes, naming), Follower(nodes, prints), files, past)
    # Cuts are made together, so that a long run is gone through once.
    for are_cuts, several in groupby(wanted, key=_is_a_cut):
        if are_cuts:
            regrouper.cut(list(several))
        else:
            for decision in several:
                regrouper.move(decision)
    return regrouper.result()


def member_for(item: Item, prints: Fingerprints) -> Member:
    """A whole is known by its first, middle and last files, and by how far above them it is."""
    leaves = list(_leaves(item))
    depth = leaves[0][1]
    files = [leaf.local_file for leaf, each in leaves if each == depth]
    sample = dict.fromkeys((files[0], files[len(files) // 2], files[-1]))
    found = (prints.of_file(file) for file in sample if file)
    member: dict[str, Any] = {"item": item.id, "fingerprints": list(filter(None, found))}
    if depth:
        member["depth"] = depth
    return member


def member_for_file(file: str, prints: Fingerprints) -> Member:
    """For a file that is no item, such as a record or a version."""
    return {"item": file, "fingerprints": list(filter(None, [prints.of_file(file)]))}


class _Regrouper:
    """Finds what each decision means now, and has the tree do it."""

    def __init__(
        self, tree: "_Tree", follower: Follower[Node], files: Iterable[str], past: Past
    ) -> None:
        self._tree, self._follower, self._files, self._past = tree, follower, files, past
        self._applied: dict[str, list[Decision]] = defaultdict(list)
        self._rescans: dict[str, str] = {}
        self._warnings: list[str] = []

    def result(self) -> Regrouped:
        tree, applied = self._tree, dict(self._applied)
        return Regrouped(tree.nodes(), tree.uses, applied, self._rescans, self._warnings)

    def cut(self, decisions: Sequence[Decision]) -> None:
        cuts = {}
        for decision in decisions:
            # If the first page has gone, the work starts at the next.
            found = (self._node(member, decision) for member in decision["members"])
            node = next(filter(None, found), None)
            if node and self._may(decision, obstacles.to_moving(node)):
                cuts[node] = decision
                self._note(decision, [node])
        for node, decision in self._tree.split(cuts):
            self._note(decision, [node])

    def move(self, decision: Decision) -> None:
        action, tree = decision["action"], self._tree
        if decision["value"] == A_FILE and action != Action.VERSION_OF:
            self._move_a_file(decision)
            return
        found = [self._node(member, decision) for member in decision["members"]]
        nodes = list(dict.fromkeys(filter(None, found)))
        if action == Action.JOIN:
            self._note(decision, [*nodes, *filter(None, (node.parent for node in nodes))])
            if len(nodes) > 1 and self._may(decision, obstacles.to_joining(nodes)):
                self._note(decision, [tree.join(nodes, said(decision))])
        elif action == Action.VERSION_OF and len(nodes) == 2:
            if self._may(decision, obstacles.to_being_a_version(*nodes)):
                self._note(decision, preorder(nodes[:1]))
                tree.make_a_version(*nodes)
        elif action == Action.SET_ASIDE and nodes:
            self._set_aside(nodes[0], decision)

    def _set_aside(self, node: Node, decision: Decision) -> None:
        if self._may(decision, obstacles.to_removing(node)):
            self._note(decision, preorder([node]))
            self._tree.set_aside(node)

    def _move_a_file(self, decision: Decision) -> None:
        member = decision["members"][0]
        file = member["item"]
        if seen := member.get("fingerprints"):
            file = self._follower.file_with(seen[0], file, self._files)
        if file is None:
            self._warn_of_loss(member, decision)
            return
        self._applied[file].append(decision)
        if decision["action"] == Action.SET_ASIDE:
            self._tree.set_a_file_aside(file)
        elif self._tree.named(file) is None:
            self._tree.make_an_item(file)

    def _node(self, member: Member, decision: Decision) -> Node | None:
        name, now = member["item"], self._past.retagged
        named = self._tree.named(name)
        sample = [now.get((name, seen), seen) for seen in member.get("fingerprints", ())]
        # A cut or a join is about a place in a run, so a new scan in that place keeps it.
        if decision["action"] in (Action.SPLIT, Action.JOIN):
            sample = [self._as_scanned_now(seen, named) for seen in sample]
        if named and self._is_still_itself(named, sample):
            return named
        found: set[Node] = set()
        for seen in sample:
            leaf = self._follower.item_with(seen, None) or self._tree.made_of(seen, self._follower)
            if leaf and leaf in self._tree:
                found.update(list(leaf.lineage())[member.get("depth", 0) :][:1])
        if len(found) != 1:
            self._warn_of_loss(member, decision)
        return found.pop() if len(found) == 1 else None

    def _as_scanned_now(self, seen: str, named: Node | None) -> str:
        follower = self._follower
        if named and follower.has(named, seen):
            return seen
        latest = self._past.rescans.get(seen, seen)
        is_one_scan = named and not named.parts
        if (
            named
            and is_one_scan
            and follower.is_scanned_again(named, latest, self._past.fingerprints)
        ):
            latest = follower.prints.of(named) or latest
        if latest == seen or follower.holders(seen):
            return seen
        self._rescans[seen] = latest
        return latest

    def _is_still_itself(self, named: Node, sample: Sequence[str]) -> bool:
        """An item whose files are all away is itself too."""
        is_away = True
        for leaf, _ in _leaves(named) if sample else ():
            now = self._follower.prints.all_of(leaf)
            if not now.isdisjoint(sample):
                return True
            is_away = is_away and not now
        return is_away

    def _warn_of_loss(self, member: Member, decision: Decision) -> None:
        outcome = "What is left of that decision stands."
        if decision["action"] in TAKING_OUT:
            outcome = "That decision does not cover a new file of this name."
        self._warnings.append(
            f"{member['item']}: is gone or has changed since {said(decision)}. {outcome}"
        )

    def _may(self, decision: Decision, obstacle: str | None) -> bool:
        if obstacle:
            self._warnings.append(
                f"{decision['item']}: {said(decision)}, but that cannot be done now: {obstacle}."
            )
        return not obstacle

    def _note(self, decision: Decision, nodes: Iterable[Node]) -> None:
        for node in nodes:
            for name in filter(None, (node.id, node.file)):
                self._applied[name].append(decision)


class _Tree:
    """The nodes, and each change that a person can make to them."""

    def __init__(self, nodes: Sequence[Node], naming: Naming) -> None:
        self._naming = naming
        self._places = {node: position for position, node in enumerate(nodes)}
        self._by_id = {node.id: node for node in nodes}
        self._made: set[Node] = set()  # the works that a split or a join has made
        self._made_of_files: list[Node] = []
        self.uses: dict[str, Use] = {}

    def __contains__(self, node: Node) -> bool:
        return node in self._places

    def named(self, name: str) -> Node | None:
        node = self._by_id.get(name)
        return node if node in self._places else None

    def made_of(self, seen: str, follower: Follower[Node]) -> Node | None:
        """The item that an earlier decision made of this file, which the follower never met."""
        return next((node for node in self._made_of_files if follower.has(node, seen)), None)

    def nodes(self) -> list[Node]:
        heads = [node for node in self._places if node.listed or node.parent is None]
        heads.sort(key=lambda node: (self._places[node], node not in self._made))
        return in_order(heads)

    def join(self, nodes: Sequence[Node], reason: str) -> Node:
        """Returns their whole. A member that is a whole stays one, unless it was only a run."""
        if (whole := nodes[0].parent) and obstacles.are_all_the_parts(nodes):
            whole.set_parts(nodes)
            return whole
        outside = next((node.parent_id for node in nodes if not node.parent), None)
        parts: list[Node] = []
        for node in nodes:
            is_only_a_run = node.parts and (node.is_tentative or node in self._made)
            parts += node.parts if is_only_a_run else [node]
        left = dict.fromkeys(map(self._take_out, parts))
        joined = self._work_of(parts, reason)
        joined.parent_id = outside
        for each in left:
            self._tidy(each, heir=joined)
        return joined

    def make_a_version(self, node: Node, master: Node) -> None:
        family = list(preorder([node]))
        versions, sidecars = master.versions, master.sidecars
        for each in family:
            versions += each.versions if each.parts else (each.file or "", *each.versions)
            # One page's text is not the master's text.
            sidecars += self._records_among(each.sidecars) if node.parts else each.sidecars
        self.uses |= {each.file: Use.VERSION for each in family if each.file and not each.parts}
        master.follow(*family)
        whole = self._remove(node)
        # The master may be the very whole that it has left, which still stands for it.
        master.versions, master.sidecars = versions, sidecars
        if whole is not master:
            self._tidy(whole)

    def set_aside(self, node: Node) -> None:
        for each in preorder([node]):
            own = None if each.parts else each.local_file
            self.uses |= dict.fromkeys(filter(None, (own, *each.versions)), Use.SET_ASIDE)
        self._tidy(self._remove(node))

    def set_a_file_aside(self, file: str) -> None:
        """For a record, a version or a sidecar."""
        self.uses[file] = Use.SET_ASIDE
        self._take_from_its_owners(file)

    def make_an_item(self, file: str) -> None:
        """For a file that was taken for a version, a sidecar or paperwork."""
        node, owners = node_for(Declaration(_A_PERSON, file)), self._take_from_its_owners(file)
        self._add(node, beside=next(iter(owners), None))
        self._made_of_files.append(node)
        node.follow(*owners)
        for owner in owners:
            owner.follow(node)

    def split(self, cuts: _Cuts) -> Iterator[tuple[Node, Decision]]:
        """Starts a work at each cut. Yields what it makes or dissolves, with the cut behind it."""
        cuts = {self._outermost_start(node): decision for node, decision in cuts.items()}
        wholes = dict.fromkeys(node.parent for node in cuts)
        for run in self._loose_runs() if None in wholes else ():
            if len(run) > 1 and any(node in cuts for node in run):
                yield from self._works(run, cuts).items()
        for whole in filter(None, wholes):
            yield from self._split_whole(whole, cuts)

    def _split_whole(self, whole: Node, cuts: _Cuts) -> Iterator[tuple[Node, Decision]]:
        parts = list(whole.parts)
        is_cut_inside = any(part in cuts and part not in self._made for part in parts[1:])
        if not (is_cut_inside or whole.is_tentative):
            if parts[0] in cuts:
                _pair(parts, cuts[parts[0]])
            return
        works = self._works(parts, cuts)
        if whole.listed:
            whole.set_parts(works)  # its entry is the user's, so it stays, around its pieces
        else:
            self._replace(whole, list(works))
        yield from works.items()
        yield from ((whole, cuts[part]) for part in parts if is_cut_inside and part in cuts)

    def _works(self, run: Sequence[Node], cuts: _Cuts) -> dict[Node, Decision]:
        starts = [position for position, node in enumerate(run) if node in cuts]
        first_cut = cuts[run[starts[0]]]
        works = {}
        for start, end in pairwise(sorted({0, *starts, len(run)})):
            decision = cuts.get(run[start], first_cut)
            for piece in _pieces(run[start:end], decision, was_cut=run[start] in cuts):
                _pair(piece, decision)
                works[self._work_of(piece, said(decision))] = decision
        return works

    def _outermost_start(self, node: Node) -> Node:
        """A cut at a leaf's front falls before the leaf, and not within it."""
        while (whole := node.parent) and whole.parts[0] is node and whole not in self._made:
            if whole.parent is None and not _is_front_and_back(whole):
                break
            node = whole
        return node

    def _loose_runs(self) -> list[list[Node]]:
        """A folder's single files of one kind, as far as the next work that a person has made."""
        finished: list[list[Node]] = []
        growing: dict[str | None, dict[object, list[Node]]] = defaultdict(dict)
        for node in self.nodes():
            if node.parent or node.parent_id:
                continue
            if node in self._made:
                finished += growing.pop(node.location, {}).values()
            elif (not node.whole or _is_front_and_back(node)) and not obstacles.to_moving(node):
                name = self._naming.parse((node.parts[0] if node.parts else node).file or "")
                growing[node.location].setdefault((name.medium, name.is_document), []).append(node)
        return [*finished, *(run for runs in growing.values() for run in runs.values())]

    def _add(self, node: Node, beside: Node | None) -> None:
        name, copies = node.id, 1
        while self.named(node.id):
            copies += 1
            node.id = f"{name}-{copies}"
        self._by_id[node.id] = node
        self._places[node] = self._places[beside] if beside else len(self._by_id)

    def _work_of(self, parts: Sequence[Node], reason: str) -> Node:
        """One part is a work as it stands. Several get a new whole, in the first one's place."""
        work = parts[0]
        if len(parts) > 1:
            name = posixpath.splitext(work.id)[0] if work.id == work.file else work.id
            folders = {part.location for part in parts}
            folder = folders.pop() if len(folders) == 1 else None
            why = Whole(reason, Step.PERSON)
            work = node_for(Declaration(_A_PERSON, id=f"{name}-work", whole=why, folder=folder))
            self._add(work, beside=min(parts, key=self._places.__getitem__))
            work.set_parts(parts)
        self._made.add(work)
        return work

    def _take_out(self, node: Node) -> Node | None:
        """Makes it a work of its own, and returns the whole that it has left."""
        whole = node.parent
        if whole is None:
            return None
        for outer in whole.lineage():
            node.follow(*outer.follows)
            # A bound PDF or a full text no longer stands for what is left.
            outer.versions, outer.sidecars = (), self._records_among(outer.sidecars)
        node.follow(whole)
        whole.parts = [part for part in whole.parts if part is not node]
        node.parent = node.parent_id = None
        return whole

    def _remove(self, node: Node) -> Node | None:
        """Takes it and its parts out of the run, and returns the whole that it has left."""
        whole = self._take_out(node)
        for each in preorder([node]):
            del self._places[each]
        return whole

    def _tidy(self, whole: Node | None, heir: Node | None = None) -> None:
        """Removes a whole that has lost its parts, or all but one where only names made it."""
        if whole is None or whole not in self or whole.listed:
            return
        is_slight = whole in self._made or (whole.whole and whole.whole.inferred and not whole.row)
        if len(whole.parts) == 1 and is_slight:
            self._replace(whole, whole.parts)
        elif not whole.parts:
            if heir:
                self._bequeath(whole, heir)
            self._tidy(self._remove(whole), heir)

    def _replace(self, whole: Node, works: Sequence[Node]) -> None:
        """Dissolves the whole. These take its place, its row and its records."""
        place = self._places.pop(whole)
        for work in works:
            self._bequeath(whole, work)
            work.parent, work.parent_id = whole.parent, whole.parent_id
            self._places[work] = max(place, self._places[work])
        if outer := whole.parent:
            at = outer.parts.index(whole)
            outer.parts = [*outer.parts[:at], *works, *outer.parts[at + 1 :]]
        whole.parts = ()

    def _bequeath(self, whole: Node, heir: Node) -> None:
        heir.follow(whole)
        has_its_own = heir.listed or any(each.fields for each in heir.declarations)
        for each in whole.declarations:
            kept = Declaration(each.source, records=each.records, fault=each.fault)
            heir.add(kept if has_its_own else kept._replace(fields=each.fields, row=each.row))
        heir.sidecars += self._records_among(whole.sidecars)

    def _take_from_its_owners(self, file: str) -> list[Node]:
        owners = [node for node in self._places if file in node.versions or file in node.sidecars]
        for node in owners:
            node.versions = tuple(each for each in node.versions if each != file)
            node.sidecars = tuple(each for each in node.sidecars if each != file)
        return owners

    def _records_among(self, sidecars: Sequence[str]) -> tuple[str, ...]:
        return tuple(filter(self._naming.is_about_its_item, sidecars))


def _is_a_cut(decision: Decision) -> bool:
    return bool(decision["action"] == Action.SPLIT and decision["value"] != A_FILE)


def _pieces(scans: Sequence[Node], decision: Decision, was_cut: bool) -> list[Sequence[Node]]:
    """A work that was accepted from an offer does not grow: scans added later stand alone."""
    if not decision.get("accepts"):
        return [scans]
    size = 2 if was_cut and decision["value"] else 1
    work = scans[:size]
    if decision["value"] == BACK_AND_FRONT:
        work = work[::-1]
    return [work, *([scan] for scan in scans[size:])]


def _pair(parts: Sequence[Node], decision: Decision) -> None:
    if decision["value"] in (FRONT_AND_BACK, BACK_AND_FRONT) and len(parts) == 2:
        front, back = parts
        if not (front.whole or back.whole or back.front):
            back.front = front


def _is_front_and_back(whole: Node) -> bool:
    return len(whole.parts) == 2 and whole.parts[1].front is not None


def _leaves(item: AnyPlaced, depth: int = 0) -> Iterator[tuple[AnyPlaced, int]]:
    """Each with how far below the item it is. The graph does not know a file's pages."""
    parts = [part for part in item.parts if not part.page]
    if not parts:
        yield item, depth
    for part in parts:
        yield from _leaves(part, depth + 1)
