"""TensorFlow's compatibility namespaces."""

from fastfill.compat import v1 as v1
