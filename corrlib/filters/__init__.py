"""Filter design: composite filters, Mellin radial harmonics and MACE-MRH."""

from .composite import mace, mach, matched, otsdf, sdf
from .mellin import LogPolarGrid, inverse_mrh, log_polar_spectrum, mrh
from .scale_tolerant import MaceMrh, mace_mrh, mace_mrh_bank, passband, scale_taps

__all__ = [
    "LogPolarGrid",
    "MaceMrh",
    "inverse_mrh",
    "log_polar_spectrum",
    "mace",
    "mace_mrh",
    "mace_mrh_bank",
    "mach",
    "matched",
    "mrh",
    "otsdf",
    "passband",
    "scale_taps",
    "sdf",
]
