$(BUILD)/tests/known_times: PROJECT_LIBS = -ljansson -lm
$(BUILD)/tests/known_times: $(call objects,bench/tests/known_times.c $(BENCH_HARNESS))
	$(link)
test-programs: $(BUILD)/tests/known_times
