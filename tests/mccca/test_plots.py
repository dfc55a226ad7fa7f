import numpy as np
import pytest

from pyport import data
from pyport.mccca import MCCCA, create_MCCCAdata, decideK, generate_ext, generate_onedata
from tests.plot_checks import assert_labels_clear


def classes_of(name, active):
    return create_MCCCAdata(data(name).iloc[:, :active], data(name).iloc[:, active:])


@pytest.fixture(scope="module")
def meals():
    return MCCCA(classes_of("mealDrink", 2), [2, 1, 2, 2], seed=5)


def labels(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("K_vec", [[3, 3, 4, 3], [1, 1, 1, 1]])
def test_accident_labels_are_clear(K_vec):
    ax = MCCCA(classes_of("accident", 4), K_vec, seed=5).plot()
    assert_labels_clear(ax)
    ax.figure.set_size_inches(6, 4.5)
    assert_labels_clear(ax)


def test_fifty_categories_are_clear():
    answers = generate_onedata(900, 10, 4, [5] * 10, seed=1).data_mat.add_prefix("question ")
    ax = MCCCA(create_MCCCAdata(answers, generate_ext(900, [2, 2], seed=2)), [4] * 4, seed=3).plot()
    assert len(ax.texts) == 66
    assert_labels_clear(ax)


def test_label_arguments(meals):
    assert labels(meals.plot(classlabel=list("abcd"), variname=["M", "D"]))[5:8] == ["d1", "d2", "M:Fish"]
    assert labels(meals.plot(classlabel=[1, 2, 3, 4], include_variname=False))[5:8] == ["4-1", "4-2", "Fish"]
    ax = meals.plot(main=r"$\x$", catelabel=[r"$\bad$", *"bcdef"], classlabel_legend=["_a", *"bcd"])
    assert_labels_clear(ax)
    assert ax.get_legend().get_texts()[1].get_text() == "_a"
    with pytest.raises(ValueError, match="catelabel has 1 name"):
        meals.plot(catelabel="x")


def test_view_arguments(meals):
    ax = meals.plot(
        xlim=[-2, 2], ylim=[-3, 1], scale_gamma=False, plot_ind=True, show_inertia=True, alp_trans=0.9
    )
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_xlabel()) == ((-2, 2), (-3, 1), "dim1 (97.6%)")
    assert np.allclose(ax.collections[0].get_offsets(), meals.G) and ax.collections[0].get_alpha() == 0.9
    assert np.allclose(np.unique(ax.lines[-1].get_xydata(), axis=0), np.unique(meals.Fn, axis=0))
    assert meals.plot(txtsize=5).texts[0].get_fontsize() > meals.plot(scatter_level=9).texts[0].get_fontsize()


@pytest.mark.parametrize(
    ("options", "sizes"), [({"show_onlyminmax": True}, ["10", "90"]), ({"break_size": [5]}, ["5"])]
)
def test_size_legend(meals, options, sizes):
    assert [text.get_text() for text in meals.plot(**options).get_legend().get_texts()[6:]] == sizes


def test_any_axes():
    classes = classes_of("young", 3)
    fit = MCCCA(classes, [2] * 4, ndim=3, nstart=5, seed=1)
    assert np.allclose(fit.plot(dims=[3, 1]).collections[1].get_offsets(), fit.Bg[["dim3", "dim1"]])
    assert_labels_clear(MCCCA(classes, [2] * 4, ndim=1, nstart=5, seed=1).plot())
    with pytest.raises(ValueError, match="counts from 1"):
        fit.plot(dims=[0, 1])


def test_index_plot_leaves_out_skipped_classes():
    choice = decideK(classes_of("accident", 4), 250, Krange=[2, 4], seed=5)
    assert [labels(ax) for ax in choice.plot().axes] == [["Best K = 3"]] * 3
    assert len(choice.plot(onebyone=True)) == 3
