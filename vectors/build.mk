PACKAGES_vectors += python3
PACKAGES_test += python3-jsonschema

.PHONY: vectors
vectors: | $(AFTER_SETUP) ## regenerate the golden vectors and their manifest
	$(PYTHON) -m vectors.generator
