REFERENCE_ADAPTER := $(BUILD)/tprof-adapter
GENERATOR_SOURCES := $(wildcard conformance/generator/*.c)
TPROF_SOURCES += $(wildcard conformance/runner/*.c) conformance/adapters/modes.c $(GENERATOR_SOURCES)
TPROF_LIBS += -ljansson
PACKAGES_all += libjansson-dev

all: $(REFERENCE_ADAPTER)

$(REFERENCE_ADAPTER): $(call objects,conformance/adapters/reference.c conformance/adapters/modes.c) $(LIBRARY)
	$(link)

FIND_EMBEDDED := find vectors/manifest.json vectors/golden vectors/captures -type f ! -name '*.md'

$(BUILD)/generated/embedded_vectors.s: conformance/runner/embed.sh $(shell $(FIND_EMBEDDED))
	$(call quietly,GEN) $(FIND_EMBEDDED) | sh $< > $@

# Link-time optimisation would assemble the file later, where the include path is no longer set.
$(call objects,conformance/runner/vectors.c): PROJECT_CFLAGS += -fno-lto
$(call objects,conformance/runner/vectors.c): $(BUILD)/generated/embedded_vectors.s

.PHONY: conformance
conformance: $(TPROF) $(REFERENCE_ADAPTER) ## run the conformance suite on the reference reader and writer
	$(TPROF) conform --failures=$(BUILD)/tprof-failures $(CONFORM_FLAGS) -- $(REFERENCE_ADAPTER)

$(eval $(call unit_tests,generator,conformance/tests/generator_test.c conformance/adapters/modes.c $(GENERATOR_SOURCES),$(LIBRARY)))
