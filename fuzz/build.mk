# Fuzzing; see docs/fuzzing.md. The code under test is compiled once, and linked for each engine.

FUZZ_TIME ?= 10
FUZZ_ENGINE ?= libfuzzer
# fuzz/harnesses/v2/NAME.c is the harness NAME2.
ALL_HARNESSES := $(basename $(notdir $(wildcard fuzz/harnesses/*.c))) \
	$(patsubst fuzz/harnesses/v2/%.c,%2,$(wildcard fuzz/harnesses/v2/*.c))
HARNESS ?= $(if $(DECODER),differential,$(ALL_HARNESSES))
AFL_RUNTIME ?= /usr/lib/afl/afl-compiler-rt.o

PACKAGES_fuzz += clang libclang-rt-dev lld llvm g++ afl++ python3
PACKAGES_fuzz-smoke += $(PACKAGES_fuzz) python3-pytest
PACKAGES_fuzz-corpus += $(PACKAGES_fuzz)
PACKAGES_lint += libclang-rt-dev

FUZZ_BUILD := $(BUILD)/fuzz
# $(call fuzz_make,ENGINES) builds $(FUZZ_BUILD)/ENGINE/NAME for each harness.
fuzz_make = $(MAKE) -s BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=address,undefined LDFLAGS=-fuse-ld=lld \
	CFLAGS='-O1 -gline-tables-only -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth' \
	$(foreach engine,$1,$(addprefix $(FUZZ_BUILD)/$(engine)/,$(HARNESS)))
fuzz_run = $(PYTHON) -m fuzz.engines --build $(BUILD)

.PHONY: fuzz fuzz-smoke fuzz-corpus
fuzz: $(TPROF) ## fuzz each HARNESS for FUZZ_TIME seconds under FUZZ_ENGINE: libfuzzer, afl or replay
	+@$(call fuzz_make,replay $(FUZZ_ENGINE))
	@$(fuzz_run) --engine $(FUZZ_ENGINE) --time $(FUZZ_TIME) $(FUZZ_ARGS) $(HARNESS)

# AFL++ is slow to start, and runs the same code, so a harness of each version stands for all.
fuzz_smoke = $(fuzz_run) --time 1 --runs 10000 --seed 1 --fresh
fuzz-smoke: $(TPROF) ## replay the corpus, then fuzz briefly with a fixed seed
	+@$(call fuzz_make,replay libfuzzer) $(FUZZ_BUILD)/afl/readers $(FUZZ_BUILD)/afl/readers2
	@$(fuzz_smoke) --engine replay --engine libfuzzer $(HARNESS)
	@$(fuzz_smoke) --engine afl readers readers2
	+$(PYTHON) -m pytest -q fuzz/tests/check_own_decoder.py

fuzz-corpus: $(TPROF) ## add to fuzz/corpus the fewest found inputs that reach what its files do not
	+@$(call fuzz_make,libfuzzer)
	@$(fuzz_run) --engine minimise $(HARNESS)

# The rest is for the make that fuzz_make starts.

FUZZ_SUPPORT := $(BUILD)/libfuzzsupport.a
$(FUZZ_SUPPORT): $(call objects,$(wildcard fuzz/support/*.c fuzz/support/v2/*.c) refcodec/tests/pieces.c $(GENERATOR_SOURCES))
	$(archive)

$(BUILD)/obj/fuzz/harnesses/%2.o: fuzz/harnesses/v2/%.c | $(AFTER_SETUP)
	$(compile)

FUZZ_LINKED = $(BUILD)/obj/fuzz/harnesses/%.o $(FUZZ_SUPPORT) $(TOOLS_ARCHIVE) $(LIBRARY)
fuzz_link = $(link) -Wl,--as-needed,--undefined=__wrap_read,--wrap=read,--wrap=input_more,--wrap=input_need \
	$(TPROF_LIBS) -lxxhash -lstdc++

$(BUILD)/libfuzzer/%: $(FUZZ_LINKED)
	$(fuzz_link) -fsanitize=fuzzer
$(BUILD)/afl/%: $(call objects,fuzz/drivers/afl.c) $(FUZZ_LINKED)
	$(fuzz_link) $(AFL_RUNTIME)
$(BUILD)/replay/%: $(call objects,fuzz/drivers/replay.c) $(FUZZ_LINKED)
	$(fuzz_link)

# DECODER names the sources, objects and archives behind fuzz/candidate.h or candidate2.h; DECODER_FLAGS goes
# to the compiler and the linker. They are built afresh each time, as we know nothing of what they depend on.
DIFFERENTIAL := $(foreach engine,libfuzzer afl replay,$(BUILD)/$(engine)/differential $(BUILD)/$(engine)/differential2)
$(DIFFERENTIAL): private PROJECT_LIBS = -I. -Irefcodec/include \
	$(or $(DECODER),fuzz/$(subst differential,example_decoder,$(@F)).c) $(LIBRARY) $(DECODER_FLAGS)
$(DIFFERENTIAL): differential-is-stale
.PHONY: differential-is-stale
