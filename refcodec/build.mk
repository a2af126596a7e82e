# The library is every C file in these folders. CMakeLists.txt and the single header read these two lines.
FREESTANDING_FOLDERS := refcodec/codec refcodec/codec/v2 refcodec/read refcodec/read/v2 refcodec/record
HOSTED_FOLDERS := runtime/platform runtime/validation runtime/session runtime/tracy

FREESTANDING_SOURCES := $(wildcard $(FREESTANDING_FOLDERS:=/*.c))
LIBRARY_SOURCES := $(FREESTANDING_SOURCES) $(wildcard $(HOSTED_FOLDERS:=/*.c))

all: $(LIBRARY)

# The archive may be linked into a plugin, and the shared library is made of the same objects.
PIC_FLAGS := -fPIC -fno-semantic-interposition
$(call objects,$(LIBRARY_SOURCES)): PROJECT_CFLAGS += $(PIC_FLAGS)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(eval $(call unit_tests,refcodec,$(wildcard refcodec/tests/*.c refcodec/tests/v2/*.c refcodec/tests/*.cpp),$(LIBRARY)))
$(BUILD)/obj/refcodec/tests/test_from_cpp.o tidy/refcodec/tests/test_from_cpp.cpp: PROJECT_CXXFLAGS += -std=c++17
