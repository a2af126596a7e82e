"""The golden vectors' generator. Each version's `model` is a second implementation, from the spec alone."""
