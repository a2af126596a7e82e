"""The golden vectors' generator. `model` is a second implementation, written from the spec alone."""
