# The recorder's adapter, and the tests of the session.

RECORDER_ADAPTER := $(BUILD)/tprof-recorder-adapter
SESSION_SCENARIOS := $(BUILD)/tests/session_scenarios

all: $(RECORDER_ADAPTER)
$(RECORDER_ADAPTER): $(call objects,conformance/adapters/recorder.c) $(LIBRARY)
	$(link)

test-programs: $(SESSION_SCENARIOS) $(SHARED_LIBRARY)
$(SESSION_SCENARIOS): $(call objects,$(wildcard refcodec/tests/session/*.c)) $(LIBRARY)
	$(link)

# $(call session_tests_under,SANITIZERS,FOLDER)
define session_tests_under
+@$(MAKE) BUILD=$(BUILD)/$2 SANITIZE=$1 CFLAGS='-O1 -g' $(BUILD)/$2/tests/session_scenarios
TPROF_SCENARIOS=$(abspath $(BUILD)/$2/tests/session_scenarios) $(PYTHON) -m pytest -q refcodec/tests/session
endef

.PHONY: thread-tests session-memory-tests
test: thread-tests session-memory-tests
thread-tests: $(TPROF) ## run the session's tests under ThreadSanitizer
	$(call session_tests_under,thread,thread)

# It shares its objects with sanitized-tests, and so must not build them at the same time.
session-memory-tests: $(TPROF) sanitized-tests
	$(call session_tests_under,address$(COMMA)undefined,sanitized)
COMMA := ,
