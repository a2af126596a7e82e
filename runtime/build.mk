# The runtime's tests. refcodec/build.mk builds the library.

$(eval $(call unit_tests,runtime,$(wildcard runtime/tests/*.c),$(LIBRARY)))

SESSION_SCENARIOS := $(BUILD)/tests/session_scenarios

SCENARIO_OBJECTS := $(call objects,$(wildcard runtime/tests/session/*.c runtime/tests/session/*.cpp))
$(BUILD)/obj/runtime/tests/session/coroutine.o tidy/runtime/tests/session/coroutine.cpp: PROJECT_CXXFLAGS += -std=c++20
$(SESSION_SCENARIOS): PROJECT_LIBS = -lstdc++ -ldl
$(SESSION_SCENARIOS)_exporting: PROJECT_LIBS = -lstdc++ -ldl -rdynamic
$(SESSION_SCENARIOS) $(SESSION_SCENARIOS)_exporting: $(SCENARIO_OBJECTS) $(LIBRARY)
	$(link)

$(BUILD)/tests/session_zoned_malloc: $(call objects,runtime/tests/session/programs/zoned_malloc.c) $(LIBRARY)
	$(link)

# One plugin for each way of linking the library. The first is C++, which must not keep it from being unloaded.
SESSION_PLUGIN := $(BUILD)/tests/session_plugin
SESSION_PLUGIN_SOURCE := runtime/tests/session/programs/plugin.c
build_plugin = $(call quietly,CC) $(CC) $(WARNINGS) -shared -fPIC -o $@
$(SESSION_PLUGIN)_archive.so: $(SESSION_PLUGIN_SOURCE) $(LIBRARY)
	$(build_plugin) -Irefcodec/include -xc++ $< -xnone $(LIBRARY) -lstdc++ -pthread
$(SESSION_PLUGIN)_shared.so: $(SESSION_PLUGIN_SOURCE) $(SHARED_LIBRARY)
	$(build_plugin) -Irefcodec/include $< $(SHARED_LIBRARY) -Wl,-rpath,$(abspath $(dir $(SHARED_LIBRARY)))
$(SESSION_PLUGIN)_single.so: $(SESSION_PLUGIN_SOURCE) $(SINGLE_HEADER)
	$(build_plugin) -Irefcodec/include -DTPROF_IMPLEMENTATION -include $(SINGLE_HEADER) $< -pthread

test-programs: $(SESSION_SCENARIOS) $(SESSION_SCENARIOS)_exporting $(BUILD)/tests/session_zoned_malloc \
	$(patsubst %,$(SESSION_PLUGIN)_%.so,archive shared single)

# $(call session_tests_under,SANITIZERS,FOLDER)
define session_tests_under
+@$(MAKE) BUILD=$(BUILD)/$2 SANITIZE=$1 CFLAGS='-O1 -g' $(BUILD)/$2/tests/session_scenarios
TPROF_SCENARIOS=$(abspath $(BUILD)/$2/tests) $(PYTHON) -m pytest -q runtime/tests/session
endef

.PHONY: thread-tests session-memory-tests
test: thread-tests session-memory-tests
thread-tests: $(TPROF) ## run the session's tests under ThreadSanitizer
	$(call session_tests_under,thread,thread)

# It shares its objects with sanitized-tests, and so must not build them at the same time.
session-memory-tests: $(TPROF) sanitized-tests
	$(call session_tests_under,address$(COMMA)undefined,sanitized)
COMMA := ,

tidy/runtime/tests/tracy/% tidy/%/for_tracy.cpp: TIDY_FLAGS += -Irefcodec/include/tprof/compat -DTRACY_ENABLE
