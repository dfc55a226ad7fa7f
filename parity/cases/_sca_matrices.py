"""Random matrices and components for the cases of sca."""

import numpy as np
import pandas as pd

ODD_LABELS = ["größe", "身長", "a b", "$x$", "-neg", "NA ", "1", "x" * 30]


def random_matrix(rng, structured=True):
    """From a factor model; at times covariances, rounded to give ties, or with an exact pattern."""
    size = int(rng.choice([2, 3, 4, 6, 9, 13, 20, 32], p=[0.03, 0.05, 0.1, 0.2, 0.25, 0.2, 0.13, 0.04]))
    factors, rows = rng.randint(1, 5), size * rng.randint(3, 20)
    pattern = np.eye(factors)[rng.randint(factors, size=size)] + rng.uniform(0, 0.5) * rng.randn(
        size, factors
    )
    if rng.rand() < 0.4:
        pattern *= rng.choice([1, 1, -1], (size, 1))
    raw = rng.randn(rows, factors) @ pattern.T + rng.uniform(0.4, 2) * rng.randn(rows, size)
    kind = (
        rng.choice(["cor", "cov", "rounded", "pattern"], p=[0.45, 0.25, 0.22, 0.08]) if structured else "cor"
    )
    S = np.corrcoef(raw.T)
    if kind == "cov" or (not structured and rng.rand() < 0.3):
        return np.cov((raw * rng.lognormal(0, 0.7, size)).T) * 10.0 ** rng.choice([0, 0, -12, 9])
    if kind == "pattern":
        S = rng.choice([0.3, 0.5, 0.8]) ** np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    if kind == "rounded":
        rounded = ((S + S.T) / 2).round(rng.choice([1, 2, 2]))
        S = rounded if np.linalg.eigvalsh(rounded)[0] > 1e-3 else S
    S = (S + S.T) / 2
    np.fill_diagonal(S, 1)
    return S


def maybe_labelled(rng, S):
    if rng.rand() < 0.4:
        return S
    labels = [*(ODD_LABELS if rng.rand() < 0.3 else []), *(f"v{place}" for place in range(len(S)))][: len(S)]
    return pd.DataFrame(S, labels, labels)


def as_r_code(S):
    """Each number in hexadecimal, so that R reads the very same matrix."""
    return f"matrix(c({', '.join(value.hex() for value in np.ravel(S, order='F').tolist())}), {len(S)})"


def random_blocks(rng, size, fewest=1):
    count = rng.randint(min(fewest, size), max(min(fewest, size), size // 3) + 1)
    return np.eye(count)[rng.permutation(np.arange(size) % count)]


def random_components(rng, size):
    """Blocks, and then differences of any weights that leave something to explain."""
    blocks = random_blocks(rng, size)
    others = rng.randn(size, rng.randint(max(1, min(4, size - blocks.shape[1] - 1))))
    return np.hstack([blocks, others - others.mean(axis=0)])


def labelled_like(S, P):
    if not isinstance(S, pd.DataFrame):
        return P
    return pd.DataFrame(P, S.index, [f"C{place + 1}" for place in range(P.shape[1])])
