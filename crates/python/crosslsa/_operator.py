"""A matrix that is known only by its products."""

from typing import Any

import numpy as np

from ._matrix import Floats, contiguous, ensure_real, ensure_shape, float_type


class Products:
    """A `LinearOperator`, or whatever SciPy makes one of, as the solvers call it."""

    def __init__(self, operator: Any) -> None:
        # It takes longer to import than a small matrix takes to decompose.
        from scipy.sparse.linalg import aslinearoperator

        self.operator = aslinearoperator(operator)
        self.shape = self.operator.shape
        dtype = np.dtype(self.operator.dtype)
        ensure_real(dtype, "an operator")
        ensure_shape(self.shape)
        self.dtype = float_type(dtype)

    def multiply(self, x: Floats, transposed: bool) -> Floats:
        """The product with the columns of `x`, which the operator gets in its own precision or a higher."""
        x = x.astype(np.promote_types(x.dtype, self.dtype), copy=False)
        try:
            product = np.asarray(self.operator.rmatmat(x) if transposed else self.operator.matmat(x))
        except (NotImplementedError, TypeError) as error:
            # Of a missing function, SciPy says only that None is not callable.
            if transposed:
                error.add_note("in the product with the transpose, which needs `rmatvec` or `rmatmat`")
            raise
        ensure_real(product.dtype, "a product")
        if product.ndim != 2:
            raise ValueError(
                f"the operator's product with an array of shape {x.shape} has shape {product.shape}"
            )
        return contiguous(product, float_type(product.dtype))
