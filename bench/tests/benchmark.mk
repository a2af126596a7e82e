$(BUILD)/tests/known_times: PROJECT_LIBS = -ljansson -lm
$(BUILD)/tests/known_times: $(call objects,bench/tests/known_times.c bench/measure.c bench/results.c)
	$(link)
test-programs: $(BUILD)/tests/known_times
