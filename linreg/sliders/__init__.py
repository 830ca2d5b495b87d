"""Figures that the reader can move, with no kernel and no server.

Every frame is computed in Python when the cell runs. The script in the page only shows them.
"""

from linreg.sliders.slider import Slider
from linreg.sliders.view import MovingPicture, show

__all__ = ["MovingPicture", "Slider", "show"]
