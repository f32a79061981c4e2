"""NumPy calls bound to their arrays, so that a pass costs little more than the calls themselves."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from jt_widgets.support.arrays import Array

Call: TypeAlias = Callable[[], object]

# Below this many terms, a call's own overhead is all that counts.
_FEW_TERMS = 1000
_SHORT_ROW = 4
BLOCK_CELLS = 2**15


def matrix_product(left: Array, right: Array, out: Array) -> Call:
    """out = left @ right for stacks of matrices, by whichever call is quickest on their shape.

    `matmul` pays for a BLAS call on each matrix and `multiply` for a loop on each row, however small.
    """
    if out.ndim == 4:
        return _product_by_case(left, right, out)
    if out.strides[1] < out.strides[2]:
        left, right, out = right.mT, left.mT, out.mT
    (batch, rows, summed), columns = left.shape, right.shape[2]
    if batch == 1:
        return partial(left[0].dot, right[0], out[0])
    if rows == summed == columns == 1:
        return partial(np.multiply, left[:, 0, 0], right[:, 0, 0], out[:, 0, 0])
    few = out.size * summed < _FEW_TERMS
    if summed == 1 and not few and (columns if columns > 1 else rows) <= _SHORT_ROW:
        # Run the inner loop along the longest axis instead.
        axes = np.argsort(out.shape, kind="stable")
        return partial(np.multiply, *(array.transpose(axes) for array in (left, right, out)), order="C")
    if summed == 1 and (few or columns == 1):
        return partial(np.multiply, left, right, out)
    if not few and (summed == 1 or (min(rows, columns) == 1 and rows * summed * columns <= 40)):
        return partial(np.einsum, "bik,bkj->bij", left, right, out=out)
    return partial(np.matmul, left, right, out)


def _product_by_case(left: Array, right: Array, out: Array) -> Call:
    """The last axes are the cases, or have length 1 where a table is the same in all."""
    if out.shape[3] == 1:
        return matrix_product(left[..., 0], right[..., 0], out[..., 0])
    if left.shape[2] == 1:
        return partial(np.multiply, left, right, out)
    return partial(np.einsum, "bikn,bkjn->bijn", left, right, out=out)


def max_product(left: Array, right: Array, out: Array) -> Call:
    """As `matrix_product`, but each cell is the greatest of its terms."""
    (batch, rows, summed), columns = left.shape, right.shape[2]
    if summed == 1:
        return matrix_product(left, right, out)
    # The terms are made with their longest axis innermost, and a block at a time.
    order = np.argsort([summed, batch, rows, columns], kind="stable").tolist()
    left, right = left.transpose(2, 0, 1)[..., None], right.transpose(1, 0, 2)[:, :, None]
    step, axis = max(1, BLOCK_CELLS // out.size), order.index(0)
    first, *blocks = [
        (left[start : start + step].transpose(order), right[start : start + step].transpose(order))
        for start in range(0, summed, step)
    ]
    out = out.transpose([place - 1 for place in order if place])

    def call() -> None:
        np.maximum.reduce(np.multiply(*first, order="C"), axis, out=out)
        for block in blocks:
            terms = np.multiply(*block, order="C")
            np.maximum(out, terms.squeeze(axis) if step == 1 else terms.max(axis), out=out)

    return call


def copy(source: Array, flat: Array) -> Call:
    """`source` is a transposed view of a flat array."""
    axis, run = source.ndim, 1
    while axis and source.strides[axis - 1] == run * source.itemsize:
        axis -= 1
        run *= source.shape[axis]
    if run > 1 and flat.size > _FEW_TERMS:
        # Cells that stay together move as one item, which spares NumPy a short inner loop for each run.
        item = np.dtype((np.void, run * source.itemsize))
        shape = (*source.shape[:axis], run)
        return partial(flat.reshape(shape).view(item).__setitem__, ..., source.reshape(shape).view(item))
    return partial(flat.reshape(source.shape).__setitem__, ..., source)
