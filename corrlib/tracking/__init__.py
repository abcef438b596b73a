"""Trackers, and the features, kernels, search ranges and scale rules that they are made of."""

from .adaptive_scale import PeakRatioScale, RepairedScale
from .appearance import Appearance, Sighting
from .base import Picture, ScaleRule, Tracker, TrackResult
from .colour import colour_bins, colour_histograms, colour_probability
from .cropped_filter import refine_filter
from .features import COMP_LOP, HOG, RAW, Feature, raw_pixels
from .hog import hog
from .kcf import KCF
from .kernels import gaussian_kernel, kernel_correlation, linear_kernel, polynomial_kernel
from .labels import displacement, gaussian_label
from .lop import comp_lop
from .mosse import MOSSE
from .recovering import RecoveringTracker
from .registry import DEFAULT, TRACKERS, create_tracker
from .scale_search import ScaleFilter
from .search import Search
from .search_range import PADDINGS, entropy, entropy_padding, entropy_ratios

__all__ = [
    "COMP_LOP",
    "DEFAULT",
    "HOG",
    "KCF",
    "MOSSE",
    "PADDINGS",
    "RAW",
    "TRACKERS",
    "Appearance",
    "Feature",
    "PeakRatioScale",
    "Picture",
    "RecoveringTracker",
    "RepairedScale",
    "ScaleFilter",
    "ScaleRule",
    "Search",
    "Sighting",
    "TrackResult",
    "Tracker",
    "colour_bins",
    "colour_histograms",
    "colour_probability",
    "comp_lop",
    "create_tracker",
    "displacement",
    "entropy",
    "entropy_padding",
    "entropy_ratios",
    "gaussian_kernel",
    "gaussian_label",
    "hog",
    "kernel_correlation",
    "linear_kernel",
    "polynomial_kernel",
    "raw_pixels",
    "refine_filter",
]
