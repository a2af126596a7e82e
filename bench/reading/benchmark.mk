PACKAGES_bench += time zstd

$(eval $(call benchmark,reading,$(wildcard bench/reading/*.c),$(LIBRARY)))
