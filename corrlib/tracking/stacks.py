"""The layouts of patch that the features accept."""

import numpy as np


def as_stack(patch: np.ndarray, cell: int) -> np.ndarray:
    """View one grey or colour patch, or a stack of them, as ``(N, C, rows, cols)`` float32."""
    patch = np.ascontiguousarray(patch, np.float32)
    if not 2 <= patch.ndim <= 4 or cell < 1 or min(patch.shape[-2:]) < max(cell, 2):
        raise ValueError(
            f"a feature needs a (channels, rows, cols) patch of at least one {cell} px cell, "
            f"not shape {patch.shape}. Put colour first with numpy.moveaxis(image, -1, 0)."
        )
    return patch.reshape((1,) * (4 - patch.ndim) + patch.shape)
