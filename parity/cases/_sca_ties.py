"""Proof that, wherever sca and R part, R's choice hangs on rounding.

R reports each step of its analysis. From R's state before a step, pyport must take the same step, or the two
must be tied. pyport then goes on from R's choice, so that every field and the report are still compared.
The quantities that prove a tie are computed here, from their definitions.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pyport._core.arithmetic import round_as_r
from pyport.sca import agglomblock, nextdiff, sca, shrinkdiff
from pyport.sca._criteria import MaxCor
from pyport.sca._result import conclude

# The blocks after each merge, and the residual component before each difference. NULL if R fails.
R_STEPS = """tryCatch(local({{
  S <- {matrix}
  fit <- suppressWarnings(sca::sca(S, {arguments}))
  S <- unname(fit$vardata)
  P <- unname(fit$simplemat)
  path <- list(sca::sortmatrix(S, diag(nrow(S))))
  for (k in seq_len(nrow(S) - fit$nblock)) path[[k + 1]] <- sca::agglomblock(S, path[[k]], fit$cluster)
  axes <- lapply(seq_len(fit$ndiff), function(k) sca::firstpcres(S, P[, 1:(fit$nblock + k - 1)]))
  list(path = lapply(path, max.col), axes = axes, P = P,
       maxcor = if (ncol(P) > 1) fit$allcrit$maxcor else list(row = '', col = '', val = NaN),
       shares = unname(fit$allcrit$varsc), correlations = unname(fit$allcrit$corsc))
}}), error = function(e) NULL)"""

ADDS_NOTHING = "R chose a component that adds nothing"
LINKAGES = {"median": np.median, "single": np.max, "complete": np.min}


def equal(one, other, scale=None):
    return bool(np.all(np.abs(one - other) <= 1e-10 * (np.abs(other) if scale is None else scale)))


def correlations(S):
    return S / np.sqrt(np.outer(S.diagonal(), S.diagonal()))


def residuals(S, P):
    return S - S @ P @ np.linalg.solve(P.T @ S @ P, P.T @ S)


def criterion_of(weights, A, criterion):
    unit = weights / np.linalg.norm(weights)
    return unit @ A @ unit if criterion == "csv" else unit @ A @ A @ unit / (unit @ A @ unit)


def prove_merges_tied(S, before, ours, theirs, cluster):
    """Both merge blocks of equal linkage, and both sort the result by variance."""

    def linkage(after):
        overlap = (before.T @ after) > 0
        one, other = np.flatnonzero(overlap[:, overlap.sum(axis=0).argmax()])
        return LINKAGES[cluster](correlations(S)[np.ix_(before[:, one] > 0, before[:, other] > 0)])

    assert equal(linkage(ours), linkage(theirs), 1), "the merges differ in linkage"
    for after in ours, theirs:
        variances = (after.T @ S @ after).diagonal() / after.sum(axis=0)
        assert equal(np.sort(variances)[::-1], variances), "the blocks are not sorted by variance"


def prove_differences_tied(S, P, blocks, ours, theirs, their_axis, criterion):
    """R's choice has the criterion that pyport's search reaches from R's rounding of the residuals."""
    A = residuals(S, P)
    largest = np.linalg.eigvalsh(A)[-1]
    assert equal(A @ their_axis, largest * their_axis, np.abs(S).max()), "R has another residual component"
    if abs(theirs @ A @ theirs) < 1e-13 * np.abs(S).max():
        raise ValueError(ADDS_NOTHING)
    best = max(
        shrinkdiff(their_axis * block, S, P, criterion).critmax
        for block in blocks.T
        if (their_axis * block).any()
    )
    assert equal(criterion_of(theirs, A, criterion), best), "R's difference is not tied with the best"
    return "criterion" if equal(criterion_of(ours, A, criterion), best) else "residual component"


def follow_r(S, steps, **arguments):
    """``sca(S, **arguments)`` with each proven tie settled as R settled it, and the kinds of those ties."""
    fit, ties = sca(S, **arguments), []
    if steps is None:
        return fit, ties
    matrix, size = fit.vardata.to_numpy(), len(fit.vardata)
    P = np.reshape(steps["P"], (size, -1))
    path = [
        np.eye(size)[np.atleast_1d(membership) - 1][:, : size - k]
        for k, membership in enumerate(steps["path"])
    ]
    blocks = path[-1].shape[1]
    if not np.array_equal(fit.simplemat, P):
        for before, theirs in pairwise(path):
            ours = agglomblock(matrix, before, fit.cluster).to_numpy()
            if not np.array_equal(ours, theirs):
                prove_merges_tied(matrix, before, ours, theirs, fit.cluster)
                ties.append("merge")
        if not ties:
            assert np.array_equal(fit.simplemat.iloc[:, : fit.nblock], path[-1]), (
                "the blocks differ with no tie"
            )
            assert fit.simplemat.shape == P.shape, "the number of differences is not R's"
        scopes = path[-1] if fit.withinblock else np.ones((size, 1))
        for place, axis in enumerate(steps["axes"], blocks):
            ours = nextdiff(matrix, P[:, :place], fit.withinblock, fit.criterion).P.to_numpy()[:, -1]
            assert ties or np.array_equal(ours, fit.simplemat.iloc[:, place]), "sca and nextdiff disagree"
            if not np.array_equal(ours, P[:, place]):
                ties.append(
                    prove_differences_tied(
                        matrix, P[:, :place], scopes, ours, P[:, place], axis, fit.criterion
                    )
                )
        names = [f"{'B' if place < blocks else 'D'}{place + 1}" for place in range(P.shape[1])]
        fit = conclude(fit._problem, P.T.copy(), blocks, names, ())
    return replace(fit, allcrit=_settle_report(fit.allcrit, steps, ties)), ties


def _settle_report(criteria, steps, ties):
    """Follow R where two correlations tie for the largest, or a printed number lies halfway between two."""
    ours, theirs = criteria.maxcor, steps["maxcor"]
    if isinstance(ours.row, str) and (ours.row, ours.col) != (theirs["row"], theirs["col"]):
        assert equal(abs(criteria.corsc.loc[theirs["row"], theirs["col"]]), ours.val, 1), "maxcor is not tied"
        ties.append("maxcor")
        ours = MaxCor(theirs["row"], theirs["col"], ours.val)

    def halfway(found, expected, factor):
        expected = np.reshape(expected, np.shape(found))
        apart = round_as_r(factor * found, 2) != round_as_r(factor * expected, 2)
        apart &= np.abs(found - expected) < 1e-13
        ties.extend(["halfway"] * bool(apart.any()))
        return np.where(apart, expected, found)

    return replace(
        criteria,
        maxcor=replace(ours, val=float(halfway(ours.val, theirs["val"], 1))),
        _shares=halfway(criteria._shares, steps["shares"], 100),
        _correlations=halfway(criteria._correlations, steps["correlations"], 1),
    )
