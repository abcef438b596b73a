from .checks import check as check
from .curves import plot_curves as plot_curves
from .explorer import explore as explore
from .style import COLOURS as COLOURS
from .style import panels as panels
from .style import show_image as show_image
from .style import show_images as show_images
from .style import use_style as use_style
