"""The golden vectors' generator. `model` and `model2` are second implementations, from the specs alone."""
