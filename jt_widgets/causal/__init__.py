"""The effects of actions: whether data could tell one, and how large it is."""
