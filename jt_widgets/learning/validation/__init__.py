"""How well a model predicts one variable in rows that it has not seen."""
