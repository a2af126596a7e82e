# Three benchmarks, whose cases are in cases.py.

PACKAGES_bench += time zstd python3
LONG_BENCHMARKS += scaling
READING_HELPERS := $(BUILD)/bench/library $(BUILD)/bench/workload

$(foreach name,foreign reading scaling,$(eval $(call benchmark,$(name),bench/reading/main.c,| $(READING_HELPERS))))

$(READING_HELPERS): PROJECT_LIBS = $(TPROF_LIBS)
$(BUILD)/bench/library: $(call objects,bench/reading/library.c bench/reading/jobs.c bench/trial.c)
$(BUILD)/bench/workload: $(call objects,bench/reading/workload.c bench/trial.c)
$(READING_HELPERS): $(TOOLS_ARCHIVE) $(LIBRARY)
	$(link)
