# `make mutants`; see docs/assurance.md.

PACKAGES_mutants += python3 lld libcriterion-dev
MUTANT_ARCHIVE := $(BUILD)/mutants/libunmutated.a

# TPROF_SMALL_CODE makes the adapter call the mutated functions, in place of inlining the true ones.
.PHONY: mutants
mutants: $(TPROF) ## score the golden vectors against mutants of the reference codec (slow); ONLY=REGEX picks some
	+@$(MAKE) -s BUILD=$(BUILD)/mutants CC=gcc SANITIZE=address,undefined \
		CPPFLAGS=-DTPROF_SMALL_CODE CFLAGS=-O1 $(MUTANT_ARCHIVE)
	@$(PYTHON) -m conformance.selftest.mutants --tprof $(TPROF) --archive $(MUTANT_ARCHIVE) --only '$(value ONLY)' \
		$(REFERENCE_FILES)

$(BUILD)/libunmutated.a: $(call objects,$(LIBRARY_SOURCES) \
		conformance/adapters/reference.c $(ADAPTER_MODE_SOURCES) conformance/selftest/mutants/adapter_wrappers.c \
		refcodec/tests/pieces.c refcodec/tests/spell.c refcodec/tests/v2/file.c)
	$(archive)
