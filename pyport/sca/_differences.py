"""Stage 2: simple differences, from the residuals of the components so far."""

import numpy as np

from pyport.sca._kernels import Floats, Integers, best_cut, remove_component, settle


def simple_weights(vector: Floats) -> Floats:
    """Whole weights with the signs of `vector`, which add up to 0 if both signs occur."""
    signs = np.sign(vector)
    used = int(np.count_nonzero(signs))
    positive = (used + int(signs.sum())) // 2
    negative = used - positive
    if positive and negative:
        up, down = negative, positive
        # R tries only these divisors, so 22 against 33 stays as it is.
        for divisor in (2, 3, 5, 7, negative, positive):
            while divisor > 1 and up % divisor == 0 and down % divisor == 0:
                up, down = up // divisor, down // divisor
        signs *= np.where(signs > 0, up, down)
    return signs


def is_difference(components: Floats) -> np.ndarray:
    """For each component, whether it has weights of both signs."""
    return (components.min(axis=-1) < 0) & (components.max(axis=-1) > 0)


def _ranking(axis: Floats) -> Integers:
    return (-np.abs(axis)).argsort()


class Residual:
    """What is left of a matrix once components are regressed out of it, each by an update of rank one."""

    def __init__(self, matrix: Floats, components: Floats, criterion: str = "csv") -> None:
        self._matrix = matrix.copy()
        self._variances = matrix.diagonal().copy()
        self._predictor = criterion == "blp"
        self.gains = [self.remove(component) for component in components]

    def remove(self, component: Floats) -> float:
        """Take out one more component, and return what it adds to the criterion."""
        return remove_component(self._matrix, self._variances, component, self._predictor)

    def first_axis(self) -> Floats:
        """The first principal component of the residuals; zeros if nothing is left."""
        from scipy.linalg.lapack import dsyevr

        size = len(self._matrix)
        values, vectors, found, _, failed = dsyevr(self._matrix.T, range="I", il=size, iu=size)
        if failed or found != 1:
            # LAPACK's search by position can miss an eigenvalue that is repeated many times.
            values, vectors = (part[..., -1:] for part in np.linalg.eigh(self._matrix))
        axis = vectors[:, 0] * (values[0] > 0)
        settle(axis, _ranking(axis))
        return axis

    def shrink(self, axis: Floats, blocks: Floats | None) -> tuple[Floats, Floats, float] | None:
        """The best simple version of `axis`, within one of `blocks` if given; None if none adds anything.

        Returns its weights, the part of `axis` that it stands for, and its criterion.
        """
        scopes = np.ones((1, len(axis))) if blocks is None else blocks
        scope, cut, value = best_cut(
            self._matrix, self._variances, axis, _ranking(axis), scopes, self._predictor
        )
        if scope < 0:
            return None
        part = np.where(scopes[scope], axis, 0.0)
        return simple_weights(part * (np.abs(part) >= cut)), part, value

    def next_difference(self, blocks: Floats | None) -> tuple[Floats, Floats, float] | None:
        return self.shrink(self.first_axis(), blocks)
