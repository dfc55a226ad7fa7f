"""factoextra's tables, and its plots as drawn figures."""

import warnings

from benchmarks.job import Job
from benchmarks.jobs.cluster import clustered, job_on_widths
from benchmarks.jobs.kmeans import table
from benchmarks.png import saved, saved_in_r
from pyport import factoextra
from pyport.stats import kmeans, prcomp

LOAD = "loadNamespace('factoextra')"


def of_pca(name, python, r, sizes=(47, 10_000, 100_000)):
    return Job(
        f"factoextra/{name}",
        sizes=sizes,
        unit="rows",
        inputs=table,
        prepare=lambda x: {"fit": prcomp(x, scale_=True)},
        python=python,
        r_setup=LOAD + "; fit <- prcomp(x, scale. = TRUE)",
        r=r,
        r_up_to=10_000,
    )


def pca_table(name, sizes=(47, 10_000, 100_000)):
    def python(fit):
        found = getattr(factoextra, name)(fit)
        return [found[field] for field in found.keys()]  # noqa: SIM118

    return of_pca(name, python, f"factoextra::{name}(fit)", sizes)


def pca_plot(name, sizes, r_options="", **options):
    r = saved_in_r(f"print(factoextra::{name}(fit{r_options}))")
    return of_pca(name, saved(lambda fit: getattr(factoextra, name)(fit, **options)), r, sizes)


def choice_of_count(method, sizes):
    def python(x):
        with warnings.catch_warnings(action="ignore"):
            factoextra.fviz_nbclust(x, kmeans, method, nboot=20)

    r = saved_in_r(f"print(factoextra::fviz_nbclust(x, kmeans, '{method}', nboot = 20))")
    name = f"factoextra/fviz_nbclust {method}"
    return Job(name, sizes=sizes, unit="rows", inputs=table, python=saved(python), r_setup=LOAD, r=r)


JOBS = [
    of_pca("get_eig", lambda fit: factoextra.get_eig(fit), "factoextra::get_eig(fit)", (47,)),
    pca_table("get_pca", (47,)),
    pca_table("get_pca_var", (47,)),
    pca_table("get_pca_ind"),
    pca_plot("fviz_eig", (47,), ", addlabels = TRUE", addlabels=True),
    pca_plot("fviz_pca_var", (47,)),
    pca_plot("fviz_pca_ind", (47, 10_000), ", col.ind = 'cos2', repel = nrow(x) < 50", col_ind="cos2"),
    pca_plot("fviz_pca_biplot", (47, 10_000, 100_000), ", label = 'var'", label="var"),
    Job(
        "factoextra/fviz_cluster",
        sizes=(47, 10_000),
        unit="rows",
        inputs=clustered,
        python=saved(lambda x, clusters: factoextra.fviz_cluster({"data": x, "cluster": clusters})),
        r_setup=LOAD,
        r=saved_in_r("print(factoextra::fviz_cluster(list(data = x, cluster = clusters)))"),
    ),
    job_on_widths(
        "factoextra/fviz_silhouette",
        saved(lambda sil: factoextra.fviz_silhouette(sil, print_summary=False)),
        saved_in_r("print(factoextra::fviz_silhouette(sil, print.summary = FALSE))"),
    ),
    choice_of_count("wss", (47, 2000)),
    choice_of_count("silhouette", (47, 2000)),
    choice_of_count("gap_stat", (47, 1000)),
]
