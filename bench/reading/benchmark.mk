$(eval $(call benchmark,reading,$(wildcard bench/reading/*.c),$(LIBRARY)))
