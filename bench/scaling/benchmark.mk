PACKAGES_bench += time
LONG_BENCHMARKS += scaling

$(eval $(call benchmark,scaling,$(wildcard bench/scaling/*.c) bench/foreign/prof_file.c \
	$(addprefix bench/reading/,command_cases.c inputs.c workload.c),$(TOOLS_ARCHIVE) $(LIBRARY),$$(TPROF_LIBS)))
