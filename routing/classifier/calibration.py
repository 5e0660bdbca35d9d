"""Count a head's mistakes, and set the thresholds that keep them under the limits."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass

from classify_route.routing.rules.looks import Look, Thresholds, choose, contradicts

WRONG_ROUTE_LIMIT = 0.005  # of the items routed
WRONG_TYPE_LIMIT = 0.02  # of the items named
FALSE_CONTRADICTION_LIMIT = 0.005  # of the items whose hint is right

# A limit this low rests on a handful of mistakes, and a lucky sample would leave no margin.
# So the mistakes that the head itself expects must also stay under this share of the limit.
MARGIN = 0.5

_STEPS = (*(step / 100 for step in range(51, 100)), 0.995, 0.998, 0.999, 1.0)


@dataclass(frozen=True, slots=True)
class Trial:
    """A look by a head that never saw the item. `accepted` has the label first."""

    look: Look
    accepted: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Figures:
    items: int = 0
    routed: int = 0
    wrong_route: int = 0
    named: int = 0
    wrong_type: int = 0

    def __add__(self, other: "Figures") -> "Figures":
        return Figures(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def count(trials: Iterable[Trial], routes: Mapping[str, str], thresholds: Thresholds) -> Figures:
    return _tally(trials, routes, thresholds)[0]


def calibrate(trials: Sequence[Trial], routes: Mapping[str, str]) -> Thresholds:
    def routes_safely(threshold: float) -> bool:
        figures, expected, _ = _tally(trials, routes, Thresholds(threshold, 1, 1))
        return max(figures.wrong_route, expected / MARGIN) <= WRONG_ROUTE_LIMIT * figures.routed

    route = _lowest(routes_safely)

    def names_safely(threshold: float) -> bool:
        figures, _, expected = _tally(trials, routes, Thresholds(route, threshold, 1))
        return max(figures.wrong_type, expected / MARGIN) <= WRONG_TYPE_LIMIT * figures.named

    def contradicts_safely(threshold: float) -> bool:
        thresholds = Thresholds(route, 1, threshold)
        held = sum(bool(contradicts(t.look, t.accepted[:1], routes, thresholds)) for t in trials)
        return threshold >= route and held <= FALSE_CONTRADICTION_LIMIT * len(trials)

    return Thresholds(route, _lowest(names_safely), _lowest(contradicts_safely))


def _lowest(safe: Callable[[float], bool]) -> float:
    return _STEPS[bisect_left(_STEPS, True, hi=len(_STEPS) - 1, key=safe)]


def _tally(
    trials: Iterable[Trial], routes: Mapping[str, str], thresholds: Thresholds
) -> tuple[Figures, float, float]:
    """The figures, then the wrong routes and wrong types that the head's own scores predict."""
    items = routed = wrong_route = named = wrong_type = 0
    route_doubt = type_doubt = 0.0
    for trial in trials:
        items += 1
        scores = trial.look.scores
        choice = choose(trial.look, tuple(scores), routes, thresholds)
        if not choice.route_sure:
            continue
        routed += 1
        right_routes = {routes.get(kind, kind) for kind in trial.accepted}
        wrong_route += routes.get(choice.candidates[0], choice.candidates[0]) not in right_routes
        route_doubt += 1 - sum(scores[kind] for kind in choice.candidates)
        if choice.content_type:
            named += 1
            wrong_type += choice.content_type not in trial.accepted
            type_doubt += 1 - scores[choice.content_type]
    return Figures(items, routed, wrong_route, named, wrong_type), route_doubt, type_doubt
