"""Propagation on only the cells that can be non-zero. It gives only marginals, but often sooner."""
