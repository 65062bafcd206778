from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, Unpack, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from ._matrix import Compressed, Floats
from ._operator import Products

__all__ = [
    "ConvergenceError",
    "Index",
    "Model",
    "Notice",
    "__version__",
    "align",
    "clean",
    "concepts",
    "fit",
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

__version__: str

@type_check_only
class _Keyed(Protocol):
    """A mapping, a series or a data frame."""
    def items(self) -> Iterable[tuple[Any, Any]]: ...

_Path: TypeAlias = str | PathLike[str]
_Texts: TypeAlias = Iterable[str | Sequence[str] | None] | _Keyed
_Corpus: TypeAlias = _Path | _Keyed | Iterable[_Path | Mapping[str, _Path]]
_Side: TypeAlias = tuple[str, _Path | _Texts]
_Lexicon: TypeAlias = tuple[str, _Path | Iterable[Mapping[str, Any]]]
_Columns: TypeAlias = dict[str, list[Any]]

@type_check_only
class _Job(TypedDict, total=False):
    threads: int | None

@type_check_only
class _Svd(_Job, total=False):
    rank: int | str | None
    svd: str | None
    tol: float | None
    seed: int | None

@type_check_only
class _Decompose(_Svd, total=False):
    k: int | str
    center: bool
    scale: bool
    variance: float | None
    start: Floats | None
    residuals: bool

@type_check_only
class _Fit(TypedDict):
    v: Floats
    values: Floats
    scores: Floats
    squares: Floats
    means: Floats
    total_squares: float

@type_check_only
class _Pipeline(_Svd, total=False):
    tokenizer: str | None
    weighting: str | None
    min_df: int | None
    stopwords: _Path | Iterable[_Path] | None

@type_check_only
class _Train(_Pipeline, total=False):
    doc_ids: _Path | Iterable[object] | None
    langs: str | Iterable[str] | None
    reader: str | None

@type_check_only
class _Words(_Train, total=False):
    words: str | Iterable[str] | None
    top: int | None
    min_score: float | None
    method: str | None
    source: str | None
    target: str | None
    examples: int | None
    single_words: bool | None

@type_check_only
class _Concepts(_Job, total=False):
    dictionary: _Path | Sequence[Sequence[str]] | None
    to: str | None
    top: int | None
    min_score: float | None
    method: str | None
    weights: str | None
    hubness: float | None
    widen: bool | None
    only: str | Iterable[str] | None
    explain: bool | None
    reviewed: _Path | Iterable[_Path] | None
    keep_unreviewed: bool | None
    sheet: _Path | None
    omw: _Path | None
    lmf: _Path | None
    ili: _Path | None
    name: str | None
    licence: str | None
    seed: int | None

@type_check_only
class _Search(_Job, total=False):
    top: int | None
    method: str | None
    hubness: float | None
    passages: bool | None

@type_check_only
class _Glossary(_Job, total=False):
    source: str | None
    target: str | None
    min_count: int | None
    min_score: float | None
    top: int | None
    output: _Path | None
    langs: str | Iterable[str] | None
    reader: str | None

@type_check_only
class _Links(_Job, total=False):
    pretokenized: bool | None
    model: Model | None
    output: _Path | None
    langs: str | Iterable[str] | None
    reader: str | None

@type_check_only
class _Pair(_Job, total=False):
    model: Model | None
    tokenizer: str | None

@type_check_only
class _Clean(_Job, total=False):
    model: Model | None
    output: _Path | None
    rejected: _Path | None
    langs: str | Iterable[str] | None
    reader: str | None

@type_check_only
class _Harvest(_Job, total=False):
    model: Model | None
    output: _Path | None
    rejected: _Path | None
    show: Literal["units", "steps"] | None
    min_words: int | None
    seed: int | None

@type_check_only
class _Align(_Job, total=False):
    segments: Literal["sentences", "lines"] | None
    model: Model | None
    dictionary: _Path | Sequence[Sequence[str]] | None
    output: _Path | None
    report: _Path | None
    min_score: float | None
    langs: str | Iterable[str] | None
    reader: str | None
    seed: int | None

@type_check_only
class _Identify(_Pipeline, total=False):
    show: Literal["verdicts", "spans", "mates"] | None
    alpha: float | None
    space: str | None

class ConvergenceError(RuntimeError): ...
class Notice(UserWarning): ...

@final
class Index:
    @property
    def languages(self) -> list[str]: ...
    def search(self, queries: str | _Side, **options: Unpack[_Search]) -> _Columns: ...
    def add(self, *documents: _Side, replace: bool = False, threads: int | None = None) -> None: ...
    def save(self, path: _Path, *, threads: int | None = None) -> None: ...
    def __len__(self) -> int: ...

@final
class Model:
    @property
    def languages(self) -> list[str]: ...
    @property
    def rank(self) -> int: ...
    @property
    def singular_values(self) -> NDArray[np.float64]: ...
    @property
    def info(self) -> dict[str, Any]: ...
    def embed(self, language: str, texts: _Texts, *, threads: int | None = None) -> NDArray[np.float32]: ...
    def terms(self, language: str | None = None) -> list[str]: ...
    def vectors(self, language: str | None = None) -> NDArray[np.float32]: ...
    def topics(
        self, *, dimensions: int | None = None, top: int = 10, language: str | None = None
    ) -> _Columns: ...
    def show_topic(
        self, topicno: int, topn: int = 10, *, language: str | None = None
    ) -> list[tuple[str, float]]: ...
    def most_similar(
        self,
        positive: str | Sequence[str],
        negative: str | Sequence[str] | None = None,
        topn: int = 10,
        *,
        language: str | None = None,
    ) -> list[tuple[str, float]]: ...
    def __getitem__(self, key: str, /) -> NDArray[np.float32]: ...
    def __contains__(self, key: str, /) -> bool: ...
    def save(self, path: _Path, *, threads: int | None = None) -> None: ...

def svds(
    matrix: Floats | Compressed | Products, **options: Unpack[_Decompose]
) -> tuple[Floats, Floats, Floats, dict[str, Any]] | None: ...
def fit(matrix: Floats | Compressed, **options: Unpack[_Decompose]) -> _Fit | None: ...
def train(corpus: _Corpus | Iterable[Sequence[str]], **options: Unpack[_Train]) -> Model: ...
def load(path: _Path, *, threads: int | None = None) -> Model: ...
def load_plugin(path: _Path) -> None: ...
def words(corpus: _Corpus | Model, **options: Unpack[_Words]) -> _Columns: ...
def glossary(corpus: _Corpus, **options: Unpack[_Glossary]) -> _Columns: ...
def links(corpus: _Corpus, **options: Unpack[_Links]) -> _Columns: ...
def concepts(
    model: Model, source: _Lexicon, target: _Lexicon | None = None, **options: Unpack[_Concepts]
) -> _Columns: ...
def index(model: Model, *documents: _Side, threads: int | None = None) -> Index: ...
def open_index(path: _Path, *, threads: int | None = None) -> Index: ...
def search(model: Model, queries: _Side, documents: _Side, **options: Unpack[_Search]) -> _Columns: ...
def pair(source: _Side, target: _Side, **options: Unpack[_Pair]) -> _Columns: ...
def align(corpus: _Corpus, **options: Unpack[_Align]) -> _Columns: ...
def clean(corpus: _Corpus, **options: Unpack[_Clean]) -> _Columns: ...
def harvest(
    *paths: _Path | tuple[str, _Path], langs: str | Iterable[str], **options: Unpack[_Harvest]
) -> _Columns: ...
def identify(*sides: _Side, **options: Unpack[_Identify]) -> _Columns: ...
