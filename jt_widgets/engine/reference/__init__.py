"""The schedule run plainly on logarithms. It is slow, but no number is out of its range."""
