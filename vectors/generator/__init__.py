"""The golden vectors' generator. `model` is a second implementation of the format, written from the spec alone."""
