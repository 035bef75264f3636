# The replaced functions have exactly NumPy's signatures.
from numpy import *  # noqa: F403
from numpy import __version__ as __version__
