# `make bench` builds every benchmark program and then runs them one at a time.
# BENCH_ARGS goes to each, as in BENCH_ARGS=--json; BENCH=NAME runs only that one.
# Those in LONG_BENCHMARKS run only when they are named.

PACKAGES_bench += libjansson-dev
PACKAGES_test += $(PACKAGES_bench)

BENCH_HARNESS := $(wildcard bench/*.c)

.PHONY: bench bench-programs

# $(call benchmark,NAME,SOURCES,OBJECTS AND ARCHIVES,LIBS) adds the program $(BUILD)/bench/NAME.
define benchmark
BENCHMARKS += $1
$(BUILD)/bench/$1: PROJECT_LIBS = $4 -ljansson -lm
$(BUILD)/bench/$1: $(call objects,$2 $(BENCH_HARNESS)) $3
	$$(link)
bench-programs: $(BUILD)/bench/$1
endef

test-programs: bench-programs

bench: all bench-programs ## run the benchmarks; BENCH_ARGS=--json gives JSON
	@status=0; for name in $(or $(BENCH),$(filter-out $(LONG_BENCHMARKS),$(BENCHMARKS))); do \
		$(BUILD)/bench/$$name $(BENCH_ARGS) || status=$$?; done; exit $$status

include $(sort $(wildcard bench/*/benchmark.mk))
