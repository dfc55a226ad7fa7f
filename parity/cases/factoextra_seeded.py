"""What the other cases let a seeded fault (tools/seed_faults.py) get away with."""

import pandas as pd

from parity.cases.factoextra import SWISS, pca_case

_TWINS = pd.concat([SWISS, SWISS.loc[["V. De Geneve"]].set_axis(["Twin"])])

CASES = [pca_case("fviz_pca_ind", "tied_selection", _TWINS, select_ind={"contrib": 1})]
