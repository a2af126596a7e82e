REFERENCE_ADAPTER := $(BUILD)/tprof-adapter
RECORDER_ADAPTER := $(BUILD)/tprof-recorder-adapter
# The part of tools/ that needs only libc.
WHOLE_FILE_SOURCES := tools/base/memory.c $(addprefix tools/formats/v2/,thread_table.c walk.c writer.c)
ADAPTER_MODE_SOURCES := $(addprefix conformance/adapters/,modes.c writing.c v2/reading.c v2/writing.c) \
	$(WHOLE_FILE_SOURCES)
GENERATOR_SOURCES := $(wildcard conformance/generator/*.c conformance/generator/v?/*.c)
TPROF_SOURCES += $(wildcard $(patsubst %,conformance/%/*.c,cases cases/v? judge runner runner/v? report)) \
	conformance/command.c $(ADAPTER_MODE_SOURCES) $(GENERATOR_SOURCES)
TPROF_LIBS += -ljansson -lxxhash
PACKAGES_all += libjansson-dev libxxhash-dev

all: $(REFERENCE_ADAPTER) $(RECORDER_ADAPTER)

$(RECORDER_ADAPTER): $(call objects,conformance/adapters/recorder.c tools/base/memory.c) $(LIBRARY)
	$(link)

$(REFERENCE_ADAPTER): $(call objects,conformance/adapters/reference.c $(ADAPTER_MODE_SOURCES)) $(LIBRARY)
	$(link)

FIND_EMBEDDED := find vectors/manifest.json vectors/manifest2.json vectors/golden vectors/golden2 \
	vectors/captures -type f ! -name '*.md' ! -name .gitattributes

$(BUILD)/generated/embedded_vectors.s: conformance/cases/embed.sh conformance/build.mk $(shell $(FIND_EMBEDDED))
	$(call quietly,GEN) $(FIND_EMBEDDED) | sh $< > $@

# Link-time optimisation would assemble the file later, where the include path is no longer set.
$(call objects,conformance/cases/vectors.c): PROJECT_CFLAGS += -fno-lto
$(call objects,conformance/cases/vectors.c): $(BUILD)/generated/embedded_vectors.s

.PHONY: conformance
conformance: $(TPROF) $(REFERENCE_ADAPTER) ## run the conformance suite on the reference reader and writer
	$(TPROF) conform --failures=$(BUILD)/tprof-failures $(CONFORM_FLAGS) -- $(REFERENCE_ADAPTER)

$(eval $(call unit_tests,conformance,$(wildcard conformance/tests/*_test.c conformance/tests/v2/*_test.c) $(ADAPTER_MODE_SOURCES) $(GENERATOR_SOURCES),$(LIBRARY)))
