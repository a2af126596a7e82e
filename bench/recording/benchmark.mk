# The recording benchmark.

PACKAGES_bench += g++ python3-barectf

RECORDING_PLUGINS := $(addprefix bench/recording/plugins/,floor.c census.c static.c cxx.cpp null.c full.c session.c \
	session_cxx.cpp session_despiker.c session_off.c barectf.c)
BARECTF := $(BUILD)/generated/barectf/barectf
SHARED_PLUGIN := $(BUILD)/bench/recording-shared.so
SHARED_PLUGIN_OBJECTS := $(addprefix $(BUILD)/obj/pic/bench/recording/plugins/,shared.o session_shared.o)
ARCHIVE_PLUGIN := $(BUILD)/bench/recording-archive.so
SHARED_RPATH = -Wl,-rpath,$(abspath $(dir $(SHARED_LIBRARY)))
SINGLE_HEADER_OBJECT := $(call objects,bench/recording/plugins/session_single.c)
# The shared library is loaded with the program, as its users have it, and the archive's symbols do not hide it.
RECORDING_LIBS = -ldl -lstdc++ '-Wl,--export-dynamic-symbol=bench_*' -Wl,--exclude-libs,ALL \
	-L$(dir $(SHARED_LIBRARY)) -Wl,--push-state,--no-as-needed,-ltprof,--pop-state

$(eval $(call benchmark,recording,$(wildcard bench/recording/*.c) $(RECORDING_PLUGINS) \
	$(BARECTF).c,$(SINGLE_HEADER_OBJECT) $(LIBRARY) $(SHARED_PLUGIN) $(ARCHIVE_PLUGIN),$$(RECORDING_LIBS) $$(SHARED_RPATH)))

$(SHARED_PLUGIN): PROJECT_LIBS = -shared -L$(dir $(SHARED_LIBRARY)) -ltprof $(SHARED_RPATH)
$(SHARED_PLUGIN): $(SHARED_PLUGIN_OBJECTS) $(SHARED_LIBRARY)
	$(link)

# Its copy is private too, or its calls would go to the shared library.
$(ARCHIVE_PLUGIN): PROJECT_LIBS = -shared -Wl,--exclude-libs,ALL
$(ARCHIVE_PLUGIN): $(BUILD)/obj/pic/bench/recording/plugins/session_plugin.o $(LIBRARY)
	$(link)

# Its copy of the library is made private, so that the executable can hold the archive's too.
$(SINGLE_HEADER_OBJECT): bench/recording/plugins/session_single.c $(SINGLE_HEADER)
	$(compile) -DTPROF_IMPLEMENTATION -include $(SINGLE_HEADER) && $(or $(OBJCOPY),objcopy) -w -L '*' $@

$(BARECTF).c $(BARECTF).h &: bench/recording/plugins/barectf.yaml | $(AFTER_SETUP)
	$(call quietly,GEN) barectf generate --code-dir=$(@D) --headers-dir=$(@D) --metadata-dir=$(@D) $<

# Debug information for a thousand sites takes long to make.
$(call objects,bench/recording/plugins/session.c): CFLAGS += -g0
$(call objects,$(BARECTF).c): PROJECT_CFLAGS += -w
$(call objects,bench/recording/plugins/barectf.c) tidy-inputs: $(BARECTF).h
