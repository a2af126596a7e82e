FAULTY_ADAPTER := $(BUILD)/tprof-faulty
PACKAGES_score += python3

$(FAULTY_ADAPTER): $(call objects,$(wildcard conformance/selftest/faulty/*.c conformance/selftest/faulty/v?/*.c))
	$(link)

test-programs: $(FAULTY_ADAPTER)

.PHONY: score
score: $(TPROF) $(FAULTY_ADAPTER) ## check that the suite fails each of our faulty adapters (minutes)
	$(PYTHON) conformance/selftest/faulty/score.py $(TPROF) $(FAULTY_ADAPTER) $(SCORE_FLAGS)
