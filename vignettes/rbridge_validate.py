# %% [markdown]
# # Check your own analysis against R
#
# A team that replaces R must show that its numbers did not change. `compare` runs both languages on the same
# inputs and seed, and compares every field of R's result. It needs R and `pip install 'pyport-r[r]'`.

# %%
import pyport
from pyport.base import scale
from pyport.rbridge import RUnavailableError, compare
from pyport.stats import kmeans

swiss = pyport.data("swiss")


def profile(x):
    return {"mean": x.mean(), "sd": x.to_numpy().std(axis=0)}


def corrected_profile(x):
    return {"mean": x.mean(), "sd": x.std()}


IN_R = "list(mean = colMeans(x), sd = unname(sapply(x, sd)))"

# %% [markdown]
# For a ported function, the Python call is enough. For your own code, give R's too. The first version of
# `profile` has a common slip: numpy divides by n, and R by n - 1.

# %%
try:
    reports = [
        compare(lambda: kmeans(scale(swiss), 3, nstart=10), seed=123),
        compare(profile, IN_R, {"x": swiss}),
        compare(corrected_profile, IN_R, {"x": swiss}),
    ]
except RUnavailableError as error:
    reports = []
    print(error)

for report in reports:
    print(report, end="\n\n")

# %% [markdown]
# A report can be filed as one HTML page, and `assert_ok` makes it a test for pytest. Where there is no R,
# `compare_rds` does the same check against a result that a colleague saved with `saveRDS`.

# %%
for report in reports[-1:]:
    report.save_html("validation.html")
    report.assert_ok()
