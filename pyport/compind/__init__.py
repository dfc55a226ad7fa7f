"""Composite indicators, after R's Compind: normalise indicators, aggregate them, and rank the units."""

from pyport.compind._ampi import AMPI, ci_ampi
from pyport.compind._bandwidth import bandwidth_CI
from pyport.compind._bod import ci_bod, ci_bod_constr, ci_bod_var_w
from pyport.compind._directional import ci_bod_dir, ci_bod_mdir, ci_rbod_mdir
from pyport.compind._dynamic import ci_bod_time_decomp
from pyport.compind._factor import ci_factor, ci_factor_mixed
from pyport.compind._geometric import ci_geom_bod_intertemp, ci_geom_gen
from pyport.compind._means import ci_generalized_mean, ci_mean_min, ci_owa, ci_wroclaw
from pyport.compind._mpi import ci_mpi
from pyport.compind._normalise import normalise_ci
from pyport.compind._ogwa import ci_ogwa
from pyport.compind._order_m import ci_rbod, ci_rbod_dir, ci_rbod_spatial
from pyport.compind._result import CI
from pyport.compind._sample_size import plot_M_robust_ci
from pyport.compind._smaa import ci_smaa_constr
from pyport.compind._uncertainty import RankIntervals, rank_intervals
from pyport.compind._undesirable import ci_bod_constr_bad, ci_rbod_constr_bad, ci_rbod_constr_bad_Q

__all__ = [
    "AMPI",
    "CI",
    "RankIntervals",
    "bandwidth_CI",
    "ci_ampi",
    "ci_bod",
    "ci_bod_constr",
    "ci_bod_constr_bad",
    "ci_bod_dir",
    "ci_bod_mdir",
    "ci_bod_time_decomp",
    "ci_bod_var_w",
    "ci_factor",
    "ci_factor_mixed",
    "ci_generalized_mean",
    "ci_geom_bod_intertemp",
    "ci_geom_gen",
    "ci_mean_min",
    "ci_mpi",
    "ci_ogwa",
    "ci_owa",
    "ci_rbod",
    "ci_rbod_constr_bad",
    "ci_rbod_constr_bad_Q",
    "ci_rbod_dir",
    "ci_rbod_mdir",
    "ci_rbod_spatial",
    "ci_smaa_constr",
    "ci_wroclaw",
    "normalise_ci",
    "plot_M_robust_ci",
    "rank_intervals",
]
