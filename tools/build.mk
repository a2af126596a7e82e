PACKAGES_all += libcsv-dev liblz4-dev libutf8proc-dev libxxhash-dev libyajl-dev libzstd-dev zlib1g-dev

# Folders whose rules are read earlier add to these two.
TPROF_SOURCES += $(filter-out tools/tests/%,$(wildcard tools/*/*.c tools/formats/*/*.c tools/analysis/*/*.c))
TPROF_LIBS += -lcsv -llz4 -lutf8proc -lyajl -lz -lzstd -lm

all: $(TPROF)

$(TOOLS_ARCHIVE): $(call objects,$(sort $(filter-out tools/cli/%,$(TPROF_SOURCES))))
	$(archive)

$(TPROF): PROJECT_LIBS = $(TPROF_LIBS)
$(TPROF): $(call objects,$(filter tools/cli/%,$(TPROF_SOURCES))) $(TOOLS_ARCHIVE) $(LIBRARY)
	$(link)

$(eval $(call unit_tests,tools,$(wildcard tools/tests/*.c),$(TOOLS_ARCHIVE) $(LIBRARY),$(TPROF_LIBS)))

test-programs: $(BUILD)/tests/failing_system.so
$(BUILD)/tests/failing_system.so: SANITIZER_FLAGS :=
$(BUILD)/tests/failing_system.so: PROJECT_LIBS = -shared
$(BUILD)/tests/failing_system.so: $(BUILD)/obj/pic/tools/tests/preload/failing_system.o
	$(link)

# Packing a record's fields into vector registers only to store them slows the loops over events by a fifth.
$(BUILD)/obj/tools/%.o: PROJECT_CFLAGS += -fno-tree-slp-vectorize
