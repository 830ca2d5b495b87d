"""Linear regression as the book *Linear Regression, Checked* teaches it.

The public names are listed in ``__init__.pyi``. Each module loads when it is first used, so
fitting a line never waits for SymPy, matplotlib or pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
