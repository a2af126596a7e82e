PACKAGES_bench += time

$(eval $(call benchmark,reading,$(wildcard bench/reading/*.c),$(LIBRARY)))
