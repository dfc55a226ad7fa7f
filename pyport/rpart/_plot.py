"""``rpart.plot`` and ``fancyRpartPlot``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyport._core.arguments import flag, number, whole_number
from pyport._core.public import public
from pyport.rpart._captions import Wording, node_captions, split_captions
from pyport.rpart._result import Rpart, checked_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DRAWN_LEAVES = 300
_LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")


@public("rpart.plot::rpart.plot")
def rpart_plot(
    x: Rpart,
    type: int = 2,
    extra: int | str = "auto",
    under: bool = False,
    fallen_leaves: bool = True,
    digits: int = 2,
    varlen: int = 0,
    faclen: int = 0,
    roundint: bool = True,
    cex: float | None = None,
    tweak: float = 1,
    clip_facs: bool = False,
    clip_right_labs: bool = True,
    snip: bool = False,
    box_palette: Any = "auto",
    shadow_col: Any = 0,
    *,
    nn: bool = False,
    branch_lty: int = 1,
    main: str | None = None,
    sub: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree, with the prediction, the probabilities and the share of the data in each node.

    The figure grows with the tree, so that text keeps its size. In an `ax` of yours, text is scaled to fit.

    Parameters
    ----------
    type
        0: boxes for leaves only. 1: each split over its node. 2: under it. 3: a label on each branch,
        boxes for leaves only. 4: the same with all boxes. 5: the same with predictors in the boxes.
    extra
        What follows the prediction. 0: nothing. 1: counts. 2: rows classed rightly (events for rates).
        3: rows classed wrongly. 4: all probabilities. 6: that of the second class. 8: that of the
        predicted class. 9, 10: as 4 and 6, of all the data. 5, 7, 11: as 4, 6 and 10, without the class.
        Add 100 for the node's share.
    under
        Put all but the prediction under the box.
    fallen_leaves
        Put the leaves at the foot.
    digits
        Significant digits. A negative number avoids exponents such as ``16e+3``.
    varlen, faclen
        Abbreviate predictors and levels to this length, or cut them off if it is negative.
    roundint
        Show "< 3" for "< 2.5" where a predictor has only whole numbers.
    cex, tweak
        Factors for the size of the text, and so of the figure.
    clip_facs, clip_right_labs
        Leave out the predictor's name for factors, and on right branches.
    snip
        Only False. Use `snip_rpart`.
    box_palette
        "auto", 0 for none, a palette such as "Blues" or "RdYlGn", or a list of palettes or colours.
    shadow_col, nn, branch_lty
        The colour of shadows, whether nodes show their numbers, and R's line type from 1 to 4.
    main, sub
        A title and a caption.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> ax = rpart_plot(rpart("survived ~ .", data("ptitanic"), cp=0.1))
    >>> [text.get_text() for text in ax.texts][:2]
    ['died\\n0.38\\n100%', 'died\\n0.19\\n64%']
    """
    from pyport.rpart._drawing import Look, Scene, draw_tree
    from pyport.rpart._palettes import box_colours, shadow_colour

    nodes, style = checked_tree(x, "x")._tree.nodes, whole_number(type, "type", 0, 5)
    if (leaves := np.count_nonzero(nodes["right"] == 0)) > MOST_DRAWN_LEAVES:
        raise ValueError(
            f"x has {leaves:,} leaves, and at most {MOST_DRAWN_LEAVES} can be drawn. "
            "Use prune() or leaf_rules()."
        )
    if flag(snip, "snip"):
        raise ValueError("snip=True, which prunes with the mouse, is not supported. Use snip_rpart().")
    wording = Wording(
        whole_number(digits, "digits", -22, 22),
        whole_number(varlen, "varlen", -1000),
        whole_number(faclen, "faclen", -1000),
        flag(roundint, "roundint"),
        flag(clip_facs, "clip_facs"),
    )
    captions = node_captions(x, extra if extra == "auto" else whole_number(extra, "extra", 0, 111), wording)
    texts = _texts(x, style, captions, split_captions(x, wording), flag(under, "under"), clip_right_labs)
    look = Look(
        fallen_leaves=flag(fallen_leaves, "fallen_leaves"),
        numbered=flag(nn, "nn"),
        yes_no=style <= 2,
        shadow=shadow_colour(shadow_col),
        line_style=_LINE_STYLES[whole_number(branch_lty, "branch_lty", 1, 4) - 1],
        zoom=number(1 if cex is None else cex, "cex", 0.1, 4) * number(tweak, "tweak", 0.1, 4),
    )
    return draw_tree(Scene(nodes, *texts, *box_colours(x, box_palette, "box_palette")), look, ax, main, sub)


def _texts(
    fit: Rpart,
    style: int,
    captions: list[list[str]],
    splits: list[tuple[str, str]],
    under: bool,
    clip_right: bool,
) -> tuple[list[str], list[str], list[str], list[str]]:
    """The text in each box, just under it, over the node and under the node."""
    nodes, clip_right = fit._tree.nodes, flag(clip_right, "clip_right_labs")
    boxes, notes, above, below = ([""] * len(nodes) for _ in range(4))
    for place, (node_number, inner) in enumerate(zip(nodes["number"], nodes["right"], strict=True)):
        if inner and style == 5:
            boxes[place] = splits[place + 1][0] or fit._variables[place]
        elif not inner or style not in (0, 3):
            inside = 1 if under else len(captions[place])
            boxes[place], notes[place] = (
                "\n".join(captions[place][:inside]),
                "\n".join(captions[place][inside:]),
            )
        if style >= 3:
            name, condition = splits[place]
            clipped = style == 5 or (clip_right and node_number % 2)
            above[place] = condition.removeprefix(" = ").strip() if clipped else name + condition
        elif inner:
            (above if style == 1 else below)[place] = "".join(splits[place + 1])
    return boxes, notes, above, below


@public("rattle::fancyRpartPlot")
def fancyRpartPlot(
    model: Rpart,
    main: str = "",
    sub: str | None = None,
    caption: str | None = None,
    palettes: Any = None,
    type: int = 2,
    *,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw a tree in rattle's style: numbered nodes with every class's probability, shaded by certainty.

    `caption` or `sub` goes under the tree. `palettes` has a palette for each class, such as
    ``["Greens", "Blues"]``. `options` go to `rpart_plot`.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> ax = fancyRpartPlot(rpart("survived ~ .", data("ptitanic")), caption="Who survived")
    """
    style: dict[str, Any] = {
        "extra": 104 if checked_tree(model, "model").method == "class" else 101,
        "box_palette": "auto" if palettes is None else palettes,
        "shadow_col": "#CCCCCC",
        "nn": True,
        "branch_lty": 3,
    }
    return rpart_plot(model, type, main=main, sub=caption or sub, ax=ax, **style | options)
