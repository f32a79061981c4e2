"""The schedule bound to memory and run as matrix products. It answers every kind of question."""
