"""The options that R's plots take through ``...``."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np

from pyport._core.arguments import choice
from pyport._core.public import did_you_mean


@dataclasses.dataclass(frozen=True)
class Frame:
    """What every plot takes. The package's page describes them."""

    title: Any = None
    main: Any = None
    subtitle: Any = None
    xlab: Any = None
    ylab: Any = None
    xlim: Any = None
    ylim: Any = None
    ggtheme: str = "minimal"
    legend: str = "right"
    legend_title: Any = None
    palette: Any = None

    @classmethod
    def of(cls, options: Mapping[str, Any], function: Any, **named: Any) -> Self:
        """The options of a call to `function`, together with those that it has `named` in its signature."""
        known = [field.name for field in dataclasses.fields(cls)]
        for name in options.keys() - known:
            hint = did_you_mean(name, [*function.__annotations__, *known])
            raise TypeError(f"{function.__name__}() has no argument {name!r}.{hint}")
        return cls(**{**named, **options})


@dataclasses.dataclass(frozen=True)
class MapOptions(Frame):
    """What the maps of points and arrows take too."""

    label: Any = "all"
    invisible: Any = "none"
    repel: bool = False
    labelsize: float = 4
    pointsize: Any = 1.5
    pointshape: Any = None
    arrowsize: float = 0.5
    habillage: Any = "none"
    addEllipses: bool = False
    ellipse_level: float = 0.95
    ellipse_type: str = "norm"
    ellipse_alpha: float = 0.1
    mean_point: bool = True
    gradient_cols: Any = None
    axes_linetype: Any = "dashed"
    col_circle: Any = "grey70"
    circlesize: float = 0.5


def words(given: Any, options: Collection[str], argument: str) -> set[str]:
    """One of `options`, or several."""
    return {choice(word, options, argument) for word in np.asarray(given, object).ravel()}
