PACKAGES_bench += time zstd libzstd-dev

$(eval $(call benchmark,reading,$(wildcard bench/reading/*.c),$(LIBRARY),-lzstd))
