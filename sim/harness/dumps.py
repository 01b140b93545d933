"""Arrays as the bytes of the files that frames are dumped in."""

import io

import numpy as np
from numpy.typing import NDArray


def npy(array: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def png(rgb: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "PNG", compress_level=3)
    return file.getvalue()


def marked(rgb: NDArray[np.uint8], differs: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A picture in dim grey, with its differences from another in red."""
    grey = (rgb.mean(axis=2, keepdims=True) / 2).astype(np.uint8)
    return np.where(differs[..., None], np.array([255, 0, 0], np.uint8), grey)
