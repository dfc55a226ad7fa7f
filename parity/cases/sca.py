"""sca: every field and the printed report, in batch and by mouse, and R's faults."""

import contextlib
import io
import warnings
from itertools import product

import numpy as np

from parity.case import DECOMPOSITION, Case, Fault, Raises, Random, Within
from parity.cases._sca_matrices import as_r_code, maybe_labelled, random_matrix
from parity.cases._sca_ties import ADDS_NOTHING, R_STEPS, follow_r
from pyport import data
from pyport.sca import sca, sca_steps

_YIELDS = "None stands for R's default, which here gives way to an explicit b or d."
EXCUSED = {
    "sca::sca": {
        "b": "None stands for R's default, which depends on interactive.",
        "d": "None stands for R's default of 0, so that an explicit d can be told apart and honoured.",
        "qmin": _YIELDS,
        "corblocks": _YIELDS,
        "interactive": "pyport runs in batch unless asked; R asks whether a screen device is open.",
    },
}

DATA_SETS = ("hearlossC", "pitpropC", "reflexesC")
WITH_REPORT = "list(fit = fit, report = printed(fit))"
CORRELATION = Within(1e-12, "a correlation that is 0 comes out as rounding noise", floor=1)
RULES = {"fit$allcrit$varpc": DECOMPOSITION, "fit$allcrit$maxcor$val": CORRELATION}


def with_report(fit):
    return {"fit": fit, "report": fit}


def r_arguments(arguments):
    """R needs to be told not to override b and d."""
    arguments = (
        ({"corblocks": 0} if "b" in arguments else {}) | ({"qmin": 0} if "d" in arguments else {}) | arguments
    )
    spelt = {
        name: str(value).upper() if isinstance(value, bool) else repr(value)
        for name, value in arguments.items()
    }
    return ", ".join([*(f"{name} = {value}" for name, value in spelt.items()), "interactive = FALSE"])


def batch_case(name, S, **arguments):
    return Case(
        f"sca/sca/{name}",
        r=f"fit <- suppressWarnings(sca::sca(S, {r_arguments(arguments)})); {WITH_REPORT}",
        python=lambda S: with_report(sca(S, **arguments)),
        inputs=lambda: {"S": S()},
        rules=RULES,
    )


def tie_case(name, S, **arguments):
    """A case that may part from R, but only at ties that it proves."""
    return Case(
        f"sca/sca/{name}",
        r=f"fit <- suppressWarnings(sca::sca(S, {r_arguments(arguments)})); {WITH_REPORT}",
        python=lambda S, steps: with_report(follow_r(S, steps, **arguments)[0]),
        inputs={"S": S},
        r_inputs={"steps": R_STEPS.format(matrix=as_r_code(S), arguments=r_arguments(arguments))},
        rules=RULES,
    )


def bundled(name):
    return lambda: data(name)


def questionnaire():
    # Rounded, so that the recording does not depend on the last digit of pandas' correlations.
    return data("bfi").iloc[:, :25].dropna().corr().round(10)


def covariances():
    spreads = np.array([3.0, 2, 5, 9, 3.5, 2.5, 4, 8])
    return data("hearlossC") * np.outer(spreads, spreads)


def printed(fit, ndec):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        fit.print(ndec)
    return text.getvalue()


BATCH = [
    *(
        batch_case(
            f"{name}-{criterion}-{cluster}-within{within}-invert{invert}",
            bundled(name),
            criterion=criterion,
            cluster=cluster,
            withinblock=within,
            invertsigns=invert,
        )
        for name, criterion, cluster, within, invert in product(
            DATA_SETS, ("csv", "blp"), ("median", "single", "complete"), (True, False), (True, False)
        )
    ),
    batch_case("one-component", bundled("hearlossC"), b=1, d=0),
    batch_case("more-blocks-than-variables", bundled("reflexesC"), b=12, d=2),
    batch_case("fractions-and-abbreviations", bundled("pitpropC"), b=2.5, d=1.5, criterion="b", cluster="s"),
    batch_case("corblocks", bundled("pitpropC"), corblocks=0.4, qmin=5),
    batch_case("one-variable", lambda: np.array([[2.0]])),
    batch_case("unlabelled", lambda: data("pitpropC").to_numpy(), invertsigns=True),
    batch_case("covariances", covariances, b=2, d=2),
    batch_case("questionnaire-as-worded", questionnaire, b=5, d=0, cluster="complete"),
    batch_case("questionnaire", questionnaire, b=5, d=0, cluster="complete", invertsigns=True),
    batch_case("questionnaire-wide-report", questionnaire, b=5, d=11, invertsigns=True),
    *(
        Case(
            f"sca/print.simpcomp/{ndec}",
            r="data(pitpropC, package = 'sca'); printed(print(sca::sca(pitpropC), ndec))",
            python=lambda ndec: printed(sca(data("pitpropC")), ndec),
            inputs={"ndec": ndec},
        )
        for ndec in (0, 1, 5)
    ),
    tie_case("tie-equal-criterion", data("hearlossC").to_numpy(), b=2, d=6, criterion="blp"),
    tie_case("symmetric-pattern", 0.5 ** np.abs(np.subtract.outer(range(9), range(9))), b=3, d=3),
    tie_case("tie-repeated-eigenvalue", 0.5 + 0.5 * np.eye(6), b=1, d=2),
]

# R's own window code runs on a null device, with its locator replaced by a list of clicks.
BY_MOUSE = """
buttons <- list(new = c(-0.01, 0), valid = c(1.01, 0), back = c(-0.01, 1), forth = c(1.01, 1))
hooks <- new.env(parent = asNamespace("sca"))
hooks$locator <- function(n) {{
  click <- clicks[[1]]
  clicks <<- clicks[-1]
  grid <- parent.frame()$r0
  at <- if (is.character(click)) buttons[[click]] else c(grid$x[click[2]], grid$y[click[1]])
  list(x = at[1], y = at[2])
}}
by_mouse <- sca::sca
environment(by_mouse) <- hooks
pdf(NULL)
capture.output(fit <- suppressWarnings(by_mouse(S, {arguments} interactive = TRUE)))
dev.off()
"""


def mouse_case(name, data_set, arguments, clicks, steps):
    return Case(
        f"sca/sca/by-mouse-{name}",
        r=BY_MOUSE.format(arguments=arguments) + WITH_REPORT,
        python=lambda S, clicks: with_report(steps(S).finish()),
        inputs=lambda: {"S": data(data_set), "clicks": clicks},
        rules=RULES,
    )


MOUSE = [
    mouse_case("accept-all", "pitpropC", "", ["valid"] * 3, sca_steps),
    mouse_case(
        "three-stages",
        "pitpropC",
        "",
        ["new", "new", (4, 3), "new", "valid", "new", "new", (3, 4), "new", "valid", (1, 4), "valid"],
        lambda S: (
            sca_steps(S)
            .merge_blocks()
            .merge_blocks()
            .move_variable("testsg", "B3")
            .merge_blocks()
            .add_difference()
            .add_difference()
            .set_weight("moist", "D4", -1)
            .add_difference()
            .next_stage()
            .remove_difference("D4")
        ),
    ),
    mouse_case(
        "back-and-forth",
        "reflexesC",
        "b = 2,",
        ["back", "back", "forth", (7, 1), "valid", "new", "new", "back", "valid", "valid"],
        lambda S: (
            sca_steps(S, b=2)
            .undo()
            .undo()
            .redo()
            .move_variable(7, 1)
            .add_difference()
            .add_difference()
            .undo()
        ),
    ),
    mouse_case(
        "edit-the-proposal",
        "hearlossC",
        "b = 1, d = 4, criterion = 'blp', withinblock = FALSE,",
        ["back", (1, 2), (5, 2), "new", "valid", (2, 2), "valid"],
        lambda S: (
            sca_steps(S, b=1, d=4, criterion="blp", withinblock=False)
            .undo()
            .set_weight(1, 2, 0)
            .set_weight(5, 2, 0)
            .add_difference()
            .next_stage()
            .remove_difference(2)
        ),
    ),
]

TWO_PAIRS = np.array([[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 0.4], [0, 0, 0.4, 1]])
EACH_TWICE = np.kron([[1, 0.6, 0.5], [0.6, 1, 0.45], [0.5, 0.45, 1]], np.ones((2, 2)))


def quietly(S):
    with warnings.catch_warnings(action="ignore"):
        return sca(S)


def three_pairs():
    rng = np.random.RandomState(1)
    raw = (rng.randn(80, 3, 40).repeat(2, axis=1) + 0.7 * rng.randn(80, 6, 40)).round(2)
    return {"matrices": [np.corrcoef(sample).round(3) for sample in raw]}


def keyed_items():
    return {"X": data("bfi").iloc[:, :25].dropna().iloc[:60]}


FAULTS = [
    Fault(
        "sca/sca/explicit-b-and-d",
        r="sca::sca(S, b = 2, d = 3, inter = FALSE)",
        python=lambda S: sca(S, b=2, d=3, inter=False),
        inputs=lambda: {"S": data("pitpropC")},
        in_r="In batch, the defaults of `qmin` and `corblocks` silently override an explicit `b` and `d`.",
        in_pyport="`b` and `d` are honoured, as R does with `qmin = 0, corblocks = 0`.",
        r_shows=lambda fit: fit["nblock"] != 2,
        right="sca::sca(S, b = 2, d = 3, qmin = 0, corblocks = 0, inter = FALSE)",
    ),
    Fault(
        "sca/sca/uncorrelated-blocks",
        r="sca::sca(S)",
        python=lambda S: {"P": sca(S).simplemat.to_numpy(), "opt": sca(S).allcrit.opt},
        inputs={"S": TWO_PAIRS},
        in_r="It stops when a residual component is 0 on a whole block, as when blocks are uncorrelated.",
        in_pyport="Such a block is passed over.",
        r_shows="missing value where TRUE/FALSE needed",
        right="""P <- cbind(c(1, 1, 0, 0), c(0, 0, 1, 1), c(0, 0, 1, -1), c(1, -1, 0, 0))
                 list(P = P, opt = sca::allcrit(S, P, "csv")$opt)""",
    ),
    Fault(
        "sca/sca/singular",
        r="sca::sca(S)",
        python=quietly,
        inputs={"S": EACH_TWICE},
        in_r="It stops when the matrix is singular and more components are asked for than its rank.",
        in_pyport="The system ends once nothing is left to explain, with a warning.",
        r_shows="singular|missing value|not found",
        right="sca::sca(S, qmin = 3)",
    ),
    Fault(
        # Rounding decides which of the matrices show it, so there are many.
        "sca/sca/difference-that-adds-nothing",
        r="""rank <- function(S) qr(sca::sca(S, 3, 2, 0, 0, "blp")$simplemat)$rank
             sapply(matrices, function(S) tryCatch(rank(S), error = function(e) NA))""",
        python=lambda matrices: [sca(S, 3, 2, criterion="blp").simplemat for S in matrices],
        inputs=three_pairs,
        in_r='With `criterion = "blp"`, rounding can give a used-up block an infinite criterion, and R then '
        "returns a difference that adds nothing, or stops.",
        in_pyport="A difference must explain something new.",
        r_shows=lambda ranks: (ranks < 5).any(),
        right=lambda systems, _: all(np.linalg.matrix_rank(weights) == 5 for weights in systems),
    ),
    Fault(
        "sca/sca/scores-ignore-inversions",
        r="""fit <- suppressWarnings(sca::sca(cor(X), b = 5, qmin = 0, corblocks = 0, invertsigns = TRUE))
             diag(var(scale(X) %*% fit$loadings)) / ncol(X) - fit$allcrit$varsc""",
        python=lambda X: sca(X.corr(), b=5, d=0, invertsigns=True).scores(X),
        inputs=keyed_items,
        in_r="With `invertsigns`, the documented scores `scale(X) %*% loadings` ignore the inversions, "
        "so they lack the variances that the report states.",
        in_pyport="`fit.scores(X)` inverts the same variables.",
        r_shows=lambda gaps: gaps.abs().max() > 0.01,
        right="""fit <- suppressWarnings(sca::sca(cor(X), b = 5, qmin = 0, corblocks = 0, invertsigns = TRUE))
                 scale(X) %*% (fit$loadings * ifelse(startsWith(rownames(fit$loadings), "-"), -1, 1))""",
    ),
    Fault(
        "sca/sca/column-names-only",
        r="sca::sca(S)",
        python=sca,
        inputs=lambda: {"S": data("hearlossC").reset_index(drop=True)},
        in_r="A symmetric matrix with names on its columns only is refused as not symmetric.",
        in_pyport="The column names name the variables.",
        r_shows="must be a symmetric matrix",
        right="rownames(S) <- names(S); sca::sca(S)",
    ),
    Fault(
        "sca/sca/not-semi-definite",
        r="suppressWarnings(sca::sca(S, b = 1, d = 1, qmin = 0, corblocks = 0))$allcrit$cumpc",
        python=lambda S: sca(S, b=1, d=1),
        inputs={"S": np.array([[1, 0.9, -0.5], [0.9, 1, 0.8], [-0.5, 0.8, 1]])},
        in_r="For a matrix that is not positive semi-definite it warns, then reports shares above 100%.",
        in_pyport="The matrix is refused.",
        r_shows=lambda share: share > 1,
        right=Raises("not positive semi-definite"),
    ),
]

CASES = [*BATCH, *MOUSE, *FAULTS]


def random_case(rng):
    S = random_matrix(rng)
    size = len(S)
    arguments = {
        "criterion": str(rng.choice(["csv", "blp"])),
        "cluster": str(rng.choice(["median", "single", "complete"])),
        "withinblock": bool(rng.rand() < 0.6),
        "invertsigns": bool(rng.rand() < 0.4),
    }
    arguments |= [{}, {"b": rng.randint(1, min(size, 6) + 1)}, {"corblocks": rng.randint(1, 7) / 10}][
        rng.randint(3)
    ]
    arguments |= [{}, {"d": rng.randint(5)}, {"qmin": rng.randint(9)}][rng.randint(3)]
    return tie_case("random", maybe_labelled(rng, S), **arguments)


def random_report(rng):
    return Case(
        "sca/print.simpcomp/random",
        r="printed(print(sca::sca(S, 1, 1, 0, 0, withinblock = FALSE), ndec))",
        python=lambda S, ndec: printed(sca(S, b=1, d=1, withinblock=False), ndec),
        inputs={"S": maybe_labelled(rng, random_matrix(rng, structured=False)), "ndec": rng.randint(8)},
    )


RANDOM = [
    Random(
        "sca/sca",
        random_case,
        quick=200,
        r_fails={
            "missing value where TRUE/FALSE needed": "a residual component is 0 on a whole block",
            "singular": "with blp, R picks a difference that adds nothing, whose criterion is 0 / 0",
        },
        we_refuse={ADDS_NOTHING: "the same fault in the last difference, where R does not notice it"},
    ),
    Random("sca/print.simpcomp", random_report),
]
