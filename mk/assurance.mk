# Evidence beyond the tests: coverage and exhaustive checks. See docs/assurance.md.

# The reference, and the readers whose rules the spec gives too.
REFERENCE_FILES := $(addprefix refcodec/codec/,groups.h decoder.c encoder.c chunk.c) \
	$(addprefix refcodec/,read/named.c read/zones.c read/variables.c include/tprof/internal/zones_inline.h) \
	$(addprefix refcodec/codec/v2/,fields.h chunks.c decoder.c encoder.c restating.c checksum.c)

# Coverage also takes in the findings, which no adapter reports, and the code between the reference and its callers.
COVERED_FILES := $(REFERENCE_FILES) $(addprefix refcodec/,codec/findings.c read/pieces.c read/framing.c \
	include/tprof/internal/fast_loop.h include/tprof/internal/decoder_inline.h)

PACKAGES_coverage += clang libclang-rt-dev llvm g++ libcriterion-dev python3
COVERAGE := $(BUILD)/coverage

.PHONY: coverage
coverage: | $(AFTER_SETUP) ## fail unless the unit tests take every branch of the reference codec
	+@$(MAKE) BUILD=$(COVERAGE) CC=clang CXX=clang++ CFLAGS='-O1 -fprofile-instr-generate -fcoverage-mapping' \
		CXXFLAGS= $(COVERAGE)/tests/refcodec
	@rm -f $(COVERAGE)/*.profraw
	LLVM_PROFILE_FILE=$(COVERAGE)/%m.profraw $(COVERAGE)/tests/refcodec --timeout 300
	@llvm-profdata merge $(COVERAGE)/*.profraw -o $(COVERAGE)/tests.profdata
	@llvm-cov export $(COVERAGE)/tests/refcodec -instr-profile=$(COVERAGE)/tests.profdata -skip-expansions | \
		$(PYTHON) refcodec/assurance/coverage.py $(COVERED_FILES)

PACKAGES_exhaustive += python3

.PHONY: exhaustive exhaustive-values exhaustive-inputs
exhaustive: exhaustive-values exhaustive-inputs ## try all 2^32 values, and all inputs of up to 3 bytes (slow)

exhaustive-values: $(BUILD)/assurance/all_values
	$<
exhaustive-inputs: $(BUILD)/assurance/short_inputs
	$(PYTHON) -m refcodec.assurance.short_inputs $<

$(BUILD)/assurance/%: $(call objects,refcodec/assurance/%.c $(ADAPTER_MODE_SOURCES)) $(LIBRARY)
	$(link)
