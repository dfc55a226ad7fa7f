"""The result of ``MCCCA``."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arithmetic import round_as_r
from pyport._core.printing import matrix_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, Summary, result
from pyport._core.tables import TableLike
from pyport.mccca._axes import adjusted_inertias, finished_axes
from pyport.mccca._data import MCCCAData
from pyport.mccca._new_rows import recode
from pyport.mccca._patterns import Floats, Integers, category_totals, scores
from pyport.mccca._problem import Solution


class Starts(NamedTuple):
    """Each start's last loss and number of steps, and the best start's loss after each step."""

    losses: Floats
    steps: Integers
    best_losses: Floats


@result
class MCCCAFit(Result):
    """Clusters and categories on one map, with R's fields.

    `G`, `B` and `Fn` place the clusters, categories and respondents; `Gg`, `Bg` and `Fng` are rescaled so
    that clusters and categories have the same spread. In each class, cluster 1 is the largest.
    `nstart_best` counts the starts that came within ``tol`` of the best loss.
    """

    optval: float
    stepconv: int
    count_inc: int
    optval_vec: Floats
    stepconv_vec: Integers
    nstart_best: int
    K_vec: Integers
    _data: MCCCAData
    _labels: Integers  # of the patterns
    _sizes: Floats
    _axes: Floats  # categories × ndim, orthonormal
    _centres: Floats
    #: R has these two for numeric variables and unchosen categories, which never reach a fit.
    B_num: None = None
    cate_removed: None = None

    @cached_property
    def G(self) -> pd.DataFrame:
        return self._coordinates(self._centres.copy(), self._cluster_names)

    @cached_property
    def B(self) -> pd.DataFrame:
        return self._coordinates(self._category_points, self.catename_vari_vec)

    @cached_property
    def Bstar(self) -> pd.DataFrame:
        return self._coordinates(self._axes.copy(), self.catename_vari_vec)

    @cached_property
    def Fn(self) -> pd.DataFrame:
        return self._coordinates(self._row_positions, self._data._index)

    @cached_property
    def Gg(self) -> pd.DataFrame:
        return self._coordinates(self._centres * self._gamma, self._cluster_names)

    @cached_property
    def Bg(self) -> pd.DataFrame:
        return self._coordinates(self._category_points / self._gamma, self.catename_vari_vec)

    @cached_property
    def Fng(self) -> pd.DataFrame:
        return self._coordinates(self._row_positions * self._gamma, self._data._index)

    @cached_property
    def csize(self) -> pd.DataFrame:
        shares = self._sizes / np.bincount(self._homes, self._sizes)[self._homes]
        return pd.DataFrame({"sizes": self._sizes, "relative sizes": shares}, self._cluster_names)

    @cached_property
    def cluster_index(self) -> pd.Series:
        return pd.Series(np.arange(1, len(self._sizes) + 1), self._cluster_names)

    @cached_property
    def cluster_class_index(self) -> pd.Series:
        return pd.Series(self._homes + 1, self._cluster_names)

    @cached_property
    def cluster_index_n_vec(self) -> pd.Series:
        return pd.Series(self._row_clusters + 1, self._data._index)

    @cached_property
    def cluster_label_n_vec(self) -> pd.Series:
        return pd.Series(self._cluster_names.take(self._row_clusters), self._data._index)

    @cached_property
    def cluster_index_n_list(self) -> dict[str, pd.Series]:
        return self._split_by_class(self.cluster_index_n_vec)

    @cached_property
    def cluster_label_n_list(self) -> dict[str, pd.Series]:
        return self._split_by_class(self.cluster_label_n_vec)

    @cached_property
    def q_vec(self) -> Integers:
        return self._data.q_vec.copy()

    @cached_property
    def classlabel(self) -> pd.Series:
        return self._data.classlabel.copy()

    @cached_property
    def catename_vec(self) -> list[str]:
        return [label for labels in self._data._active.labels for label in labels]

    @cached_property
    def catename_vari_vec(self) -> list[str]:
        return self._category_names(self._data._active.names)

    @cached_property
    def inertia(self) -> pd.DataFrame:
        return self._inertia_table(self._inertias[0].sum(), "")

    @cached_property
    def inertia_G(self) -> pd.DataFrame:
        return self._inertia_table(self._inertias[1], "(G)")

    @public("mccca::summary.mccca")
    def summary(self) -> Summary:
        """The clusters' sizes, and the coordinates of clusters and categories."""
        clusters = pd.concat([self.Gg, self.csize], axis=1)
        rounded = [
            pd.DataFrame(round_as_r(table, 3), table.index, table.columns) for table in (clusters, self.Bg)
        ]
        lines = [
            "The number of clusters specified for each class:",
            *vector_lines(pd.Series(self.K_vec, self._data._class_labels)),
            "",
            "Coordinates (gamma scaled) and sizes of each class-specific cluster:",
            *matrix_lines(rounded[0]),
            "",
            "Coordinates of each category (gamma scaled):",
            *matrix_lines(rounded[1]),
        ]
        return Summary(lines, clusters)

    @public()
    def profiles(self) -> pd.DataFrame:
        """What each cluster answers: one row for each cluster and category.

        `share` is the category's share in the cluster, `class_share` that in the cluster's class, and `lift`
        their ratio, which is missing where nobody in the class chose the category.
        """
        patterns, clusters, categories = self._data._patterns, len(self._sizes), len(self._axes)
        counts = category_totals(patterns.answers, patterns.weights, categories, self._labels)
        firsts = np.cumsum(self.K_vec) - self.K_vec
        class_shares = np.add.reduceat(counts, firsts) / np.add.reduceat(self._sizes, firsts)[:, None]
        table = pd.DataFrame(
            {
                "class": pd.Index(self._data._class_labels).take(self._homes).repeat(categories),
                "cluster": self._cluster_names.repeat(categories),
                "variable": list(pd.Index(self._data._active.names).repeat(self.q_vec)) * clusters,
                "category": self.catename_vec * clusters,
                "count": counts.ravel(),
                "share": (counts / self._sizes[:, None]).ravel(),
                "class_share": class_shares[self._homes].ravel(),
            }
        )
        return table.assign(lift=table["share"] / table["class_share"])

    @public()
    def predict(self, dat_act: TableLike, dat_ext: TableLike) -> pd.DataFrame:
        """Give new respondents the nearest cluster of their class, in a table like that of `to_frame`.

        Columns are matched by name, or by position if they have no names.
        """
        index, answers, classes = recode(self._data, dat_act, dat_ext)
        positions = self._positions(answers)
        clusters, nearest = np.zeros(len(index), np.int64), np.full(len(index), np.inf)
        firsts = (np.cumsum(self.K_vec) - self.K_vec)[classes]
        for rank in range(self.K_vec.max()):
            tried = firsts + np.minimum(rank, self.K_vec[classes] - 1)
            distances = ((positions - self._centres[tried]) ** 2).sum(axis=1)
            clusters, nearest = np.where(distances < nearest, tried, clusters), np.minimum(distances, nearest)
        return self._respondents(index, clusters, positions * self._gamma)

    def to_frame(self) -> pd.DataFrame:
        """One row for each respondent: class, cluster and place on the map (`Fng`)."""
        return self._respondents(self._data._index, self._row_clusters, self._row_positions * self._gamma)

    @public("mccca::plot.mccca")
    def plot(
        self,
        main: str | None = "MCCCA result",
        xlim: Any = None,
        ylim: Any = None,
        plot_ind: bool = False,
        classlabel: Any = None,
        classlabel_legend: Any = None,
        catelabel: Any = None,
        include_variname: bool = True,
        variname: Any = None,
        show_onlyminmax: bool = False,
        break_size: Any = None,
        scale_gamma: bool = True,
        scatter_level: float = 2,
        txtsize: float = 3.8,
        alp_trans: float = 0.4,
        show_inertia: bool = False,
        *,
        dims: Any = None,
        ax: Any = None,
    ) -> Any:
        """The biplot: clusters as bubbles and categories as triangles. Returns the Axes.

        Parameters
        ----------
        main, xlim, ylim
            The title and the axes' ranges.
        plot_ind
            Also show the respondents.
        classlabel, classlabel_legend
            Names for the classes on the map and in the legend: a list, or a dict by class label.
        catelabel, include_variname, variname
            Names for all categories; whether they start with their variable's name; names for the variables.
        show_onlyminmax, break_size
            Show only the smallest and largest size in the legend, or these sizes.
        scale_gamma
            Use the rescaled coordinates, `Gg` and `Bg`.
        scatter_level, txtsize, alp_trans
            The space between labels, their size in millimetres, and the opacity of the bubbles.
        show_inertia
            Put each axis' share of the adjusted inertia in its title.
        dims
            The two axes to show, counted from 1.
        """
        from pyport.mccca import _biplot

        points = _biplot.points_of(self, dims, scale_gamma, plot_ind)
        names = _biplot.names_of(self, classlabel, classlabel_legend, catelabel, include_variname, variname)
        style = _biplot.style_of(self, show_onlyminmax, break_size, scatter_level, txtsize, alp_trans)
        return _biplot.draw(self, points, names, style, main, (xlim, ylim), show_inertia, ax)

    def _lines(self) -> list[str]:
        reached = f"Loss {self.optval:.7g}, reached by {self.nstart_best} of {len(self.optval_vec)} start(s)."
        return [*self.summary().lines, "", reached]

    @cached_property
    def _homes(self) -> Integers:
        """The class of each cluster."""
        return np.arange(len(self.K_vec)).repeat(self.K_vec)

    @cached_property
    def _cluster_names(self) -> pd.Index:
        names = pd.Index(self._numbered(self._data._class_labels, ""))
        return names if names.is_unique else pd.Index(self._numbered(self._data._class_labels, "-"))

    @property
    def _row_clusters(self) -> Integers:
        return self._labels[self._data._patterns.in_user_order()]

    @property
    def _row_positions(self) -> Floats:
        patterns = self._data._patterns
        return self._positions(patterns.answers)[patterns.in_user_order()]

    @property
    def _category_points(self) -> Floats:
        totals = self._data._patterns.totals
        return self._axes * np.sqrt(totals.sum() / totals)[:, None]

    @cached_property
    def _gamma(self) -> float:
        spread = np.mean(self._centres**2)
        return float(np.mean(self._category_points**2) / spread) ** 0.25 if spread else 1.0

    @cached_property
    def _inertias(self) -> tuple[Floats, float]:
        return adjusted_inertias(self._data._patterns)

    def _numbered(self, class_names: list[str], separator: str) -> list[str]:
        pairs = zip(class_names, self.K_vec, strict=True)
        return [f"{name}{separator}{rank + 1}" for name, count in pairs for rank in range(count)]

    def _category_names(self, variable_names: list[Any]) -> list[str]:
        pairs = zip(variable_names, self._data._active.labels, strict=True)
        return [f"{name}:{label}" for name, labels in pairs for label in labels]

    def _positions(self, answers: NDArray[np.int16]) -> Floats:
        patterns = self._data._patterns
        return scores(answers, patterns.totals, patterns.weights.sum(), self._axes)

    def _coordinates(self, values: Floats, names: Any) -> pd.DataFrame:
        return pd.DataFrame(values, names, [f"dim{axis + 1}" for axis in range(values.shape[1])])

    def _respondents(self, index: pd.Index, clusters: Integers, positions: Floats) -> pd.DataFrame:
        columns = {
            "class": pd.Categorical.from_codes(self._homes[clusters], self._data._class_labels),
            "cluster": pd.Categorical.from_codes(clusters, self._cluster_names),
            "cluster_index": clusters + 1,
        }
        return pd.DataFrame(columns | {f"dim{axis}": x for axis, x in enumerate(positions.T, 1)}, index)

    def _split_by_class(self, values: pd.Series) -> dict[str, pd.Series]:
        pairs = zip(self._data._class_labels, self._data.obs_index_n_list.values(), strict=True)
        return {label: values.iloc[rows - 1] for label, rows in pairs}

    def _inertia_table(self, total: float, mark: str) -> pd.DataFrame:
        adjusted = self._inertias[0]
        columns = {
            "adInertias": adjusted,
            f"relative_adInertias{mark}": adjusted / total,
            f"cum_adInertias{mark}": np.cumsum(adjusted / total),
        }
        return pd.DataFrame(columns, [f"dim {axis + 1}" for axis in range(len(adjusted))])


def build_fit(data: MCCCAData, clusters: Integers, best: Solution, starts: Starts, tol: float) -> MCCCAFit:
    """Orient the axes, and number each class's clusters from the largest down."""
    axes, signs = finished_axes(best, data._patterns)
    sizes = np.bincount(best.labels, data._patterns.weights)
    order = np.lexsort((-sizes, np.arange(len(clusters)).repeat(clusters)))
    return MCCCAFit(
        optval=best.loss,
        stepconv=best.steps,
        count_inc=int(np.sum(np.diff(starts.best_losses) > 5e-7)),
        optval_vec=starts.losses,
        stepconv_vec=starts.steps,
        nstart_best=int(np.sum(starts.losses <= best.loss + max(tol, 1e-12))),
        K_vec=clusters,
        _data=data,
        _labels=np.argsort(order)[best.labels],
        _sizes=sizes[order],
        _axes=axes,
        _centres=best.centres[order] * signs,
    )
