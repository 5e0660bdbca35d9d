"""The arithmetic from embeddings to the probability of each type, and its fitting."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def as_matrix(embeddings: Sequence[bytes]) -> Matrix:
    return np.frombuffer(b"".join(embeddings), "<f2").reshape(len(embeddings), -1).astype(float)


def linear(embeddings: Matrix, weights: Matrix) -> Matrix:
    """`weights` has a row for each type, whose last entry is its bias."""
    return embeddings @ weights[:, :-1].T + weights[:, -1]


def log_total(logits: Matrix) -> Matrix:
    peak = logits.max(axis=1, keepdims=True)
    total: Matrix = peak + np.log(np.exp(logits - peak).sum(axis=1, keepdims=True))
    return total


def probabilities(logits: Matrix) -> Matrix:
    return np.exp(logits - log_total(logits))


def fit_weights(
    embeddings: Matrix,
    prior: Matrix,
    wanted: Matrix,
    importance: Matrix,
    penalty: float,
    *,
    any_of: bool = False,
) -> Matrix:
    """Logistic regression for the smallest correction to the logits in `prior`.

    A row of `wanted` is the probabilities to match or, with `any_of`, marks the types that would
    each be right.
    """
    from scipy.optimize import minimize

    # einsum keeps to one thread. numpy's and SciPy's thread pools would fight over the cores.
    features = np.column_stack([embeddings, np.ones(len(embeddings))]).astype(np.float32)
    shape = (prior.shape[1], features.shape[1])

    def loss(flat: Matrix) -> tuple[float, Matrix]:
        logits = prior + np.einsum("nd,kd->nk", features, flat.reshape(shape).astype(np.float32))
        logs = logits - log_total(logits)
        if any_of:
            allowed = np.where(wanted > 0, logs, -np.inf)
            fit, target = log_total(allowed)[:, 0], probabilities(allowed)
        else:
            fit, target = (wanted * logs).sum(axis=1), wanted
        errors = ((np.exp(logs) - target) * importance[:, None]).astype(np.float32)
        slope = np.einsum("nk,nd->kd", errors, features).ravel() + penalty * flat
        return penalty / 2 * (flat * flat).sum() - (importance * fit).sum(), slope

    start = np.zeros(shape[0] * shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return stored(best.x.reshape(shape))


def stored(values: Matrix) -> Matrix:
    """At the precision of a saved head, so that saving one changes none of its scores."""
    return values.astype("<f2").astype(float)
