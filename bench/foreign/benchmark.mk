PACKAGES_bench += time

$(eval $(call benchmark,foreign,$(wildcard bench/foreign/*.c) bench/reading/workload.c \
	bench/reading/library_cases.c,$(TOOLS_ARCHIVE) $(LIBRARY),$$(TPROF_LIBS)))
