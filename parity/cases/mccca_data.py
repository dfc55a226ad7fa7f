"""create.MCCCAdata, its summary, and the generators."""

import numpy as np

from parity.case import Case, Random
from parity.cases._mccca import CLASSES, classes, random_survey, survey
from pyport.mccca import create_MCCCAdata, generate_ext, generate_onedata


def with_summary(x, active, external):
    made = classes(x, active, external)
    return {"data": made, "summary": made.summary()}


def data_case(name, **inputs):
    code = CLASSES + "list(data = classes, summary = printed(summary(classes)))"
    return Case(f"mccca/create.MCCCAdata/{name}", r=code, python=with_summary, **inputs)


def onedata_case(name, seed, **inputs):
    code = "mccca::generate.onedata(N, J, Ktrue, q_vec, noise_prop)"
    return Case(f"mccca/generate.onedata/{name}", r=code, python=generate_onedata, inputs=inputs, seed=seed)


def ext_case(name, seed, **inputs):
    code = "mccca::generate.ext(N, extcate_vec, unbala_cate)"
    return Case(f"mccca/generate.ext/{name}", r=code, python=generate_ext, inputs=inputs, seed=seed)


CASES = [
    data_case("mealDrink", **survey("mealDrink", [1, 2], [3, 4])),
    data_case("accident", **survey("accident", [1, 2, 3, 4], [5, 6])),
    data_case("young", **survey("young", [1, 2, 3], [5])),
    data_case("Titanic-with-empty-classes", **survey("Titanic", [2, 4], [1, 3])),
    data_case("wg93", **survey("wg93", [1, 2, 3], [5, 4, 7])),
    Case(
        "mccca/create.MCCCAdata/matrices",
        r="mccca::create.MCCCAdata(dat_act, dat_ext)",
        python=create_MCCCAdata,
        inputs={"dat_act": np.arange(60).reshape(20, 3) % 11, "dat_ext": np.arange(20).reshape(20, 1) % 3},
    ),
    Case("mccca/generate.onedata/defaults", r="mccca::generate.onedata()", python=generate_onedata, seed=1),
    onedata_case("uneven", 2, N=103, J=4, Ktrue=4, q_vec=[2, 5, 3, 7], noise_prop=0.5),
    onedata_case("no-noise", 3, N=20, J=2, Ktrue=1, q_vec=[3, 3, 3], noise_prop=0),
    ext_case("balanced", 1, N=100, extcate_vec=[2, 3, 10], unbala_cate=False),
    ext_case("unbalanced", 2, N=100, extcate_vec=[1, 4], unbala_cate=True),
]


def random_onedata(rng):
    variables = rng.randint(1, 9)
    sizes = {"N": rng.randint(4, 300), "J": variables, "Ktrue": rng.randint(1, 5)}
    return onedata_case(
        "random", rng.randint(10**6), **sizes, q_vec=rng.randint(2, 9, variables), noise_prop=rng.rand()
    )


def random_ext(rng):
    counts = rng.randint(1, 11, rng.randint(1, 5))
    return ext_case(
        "random", rng.randint(10**6), N=rng.randint(1, 300), extcate_vec=counts, unbala_cate=rng.rand() < 0.5
    )


RANDOM = [
    Random("mccca/create.MCCCAdata", lambda rng: data_case("random", inputs=random_survey(rng)), quick=10),
    Random("mccca/generate.onedata", random_onedata),
    Random("mccca/generate.ext", random_ext),
]

EXCUSED = {
    "mccca::generate.ext": {"extcate.vec": "R's default refers to itself, so the argument is required"}
}
