REFERENCE_ADAPTER := $(BUILD)/tprof-adapter
GENERATOR_SOURCES := fuzz/choices.c fuzz/author.c $(wildcard fuzz/generator*.c)

all: $(REFERENCE_ADAPTER)

$(REFERENCE_ADAPTER): $(call objects,conformance/adapters/reference.c conformance/adapters/modes.c) $(LIBRARY)
	$(link)

$(eval $(call unit_tests,generator,conformance/tests/generator_test.c conformance/adapters/modes.c $(GENERATOR_SOURCES),$(LIBRARY)))
