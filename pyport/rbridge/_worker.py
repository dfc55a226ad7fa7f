"""The process in which R lives. It reads pickled requests from its parent and writes pickled replies."""

import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np

from pyport.base._r_value import DTYPES, NULL, RValue


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What R or its packages read and print must stay out of the pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # An environment's own R is not on the path unless the environment is activated.
    if (own_r := Path(sys.prefix, "lib", "R")).is_dir():
        os.environ["R_HOME"] = str(own_r)
    from rpy2 import rinterface

    rinterface.initr(interactive=False)
    evaluate: Any = rinterface.evalr(Path(__file__).with_suffix(".R").read_text(encoding="utf-8"))
    reply = NULL
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        try:
            arguments = pickle.load(requests)
        except EOFError:
            return
        reply = _from_sexp(rinterface, evaluate(*(_to_sexp(rinterface, value) for value in arguments)))


def _to_sexp(r: Any, value: RValue) -> Any:
    if value.type == "NULL":
        return r.NULL
    if value.type == "list":
        vector = r.ListSexpVector([_to_sexp(r, item) for item in value.values])
    elif value.type == "character":
        vector = r.StrSexpVector([r.NA_Character if text is None else text for text in value.values])
    else:
        kind = r.FloatSexpVector if value.type == "double" else r.IntSexpVector
        vector = kind.from_memoryview(memoryview(np.ascontiguousarray(value.values)))
        if value.type == "logical":
            vector = r.baseenv["as.logical"](vector)
        elif value.type == "double" and np.isnan(value.values).any():
            vector = r.baseenv["replace"](vector, r.baseenv["is.na"](vector), r.FloatSexpVector([r.NA_Real]))
    for name, attribute in value.attributes.items():
        vector = r.baseenv["attr<-"](vector, name, _to_sexp(r, attribute))
    return vector


def _from_sexp(r: Any, plain: Any) -> RValue:
    vector, names, extras = plain
    attributes = {name: _from_sexp(r, extra) for name, extra in zip(names, extras, strict=True)}
    kind = {
        "NILSXP": "NULL",
        "VECSXP": "list",
        "STRSXP": "character",
        "REALSXP": "double",
        "INTSXP": "integer",
    }.get(vector.typeof.name, "logical")
    values: Any = ()
    if kind == "list":
        values = [_from_sexp(r, item) for item in vector]
    elif kind == "character":
        values = np.array([text if isinstance(text, str) else None for text in vector], object)
    elif kind != "NULL":
        values = np.array(vector.memoryview() if len(vector) else (), DTYPES[kind])
    return RValue(kind, values, attributes)


if __name__ == "__main__":
    serve()
