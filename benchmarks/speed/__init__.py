"""Time every feature through every interface, beside its peer, on one thread."""

import os

# Before NumPy loads. Child processes inherit these.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
