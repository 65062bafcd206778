"""Cross-language latent semantic analysis on a fast sparse truncated SVD.

`svds`, `TruncatedSVD` and `PCA` decompose a matrix. `train` and `load` give a `Model`. The tasks `words`,
`glossary`, `concepts`, `search`, `identify`, `pair`, `align`, `links`, `clean` and `harvest` return
dictionaries of columns, ready for `pandas.DataFrame`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import (
    ConvergenceError,
    Index,
    Model,
    Notice,
    __version__,
    align,
    clean,
    concepts,
    glossary,
    harvest,
    identify,
    index,
    links,
    load,
    load_plugin,
    open_index,
    pair,
    search,
    train,
    words,
)

__all__ = [
    "ConvergenceError",
    "Decomposition",
    "Index",
    "Model",
    "Notice",
    "__version__",
    "align",
    "clean",
    "concepts",
    "glossary",
    "harvest",
    "identify",
    "index",
    "links",
    "load",
    "load_plugin",
    "open_index",
    "pair",
    "search",
    "svds",
    "train",
    "words",
]

if TYPE_CHECKING:
    from ._estimator import PCA as PCA
    from ._estimator import TruncatedSVD as TruncatedSVD
    from ._svd import Decomposition, svds
else:

    def __getattr__(name: str) -> object:
        # SciPy takes longer to import than a small task takes to run, and scikit-learn is optional.
        modules = {
            "svds": "._svd",
            "Decomposition": "._svd",
            "TruncatedSVD": "._estimator",
            "PCA": "._estimator",
        }
        module = modules.get(name)
        if module is None:
            raise AttributeError(f"module 'crosslsa' has no attribute '{name}'")
        return globals().setdefault(name, getattr(import_module(module, __name__), name))
