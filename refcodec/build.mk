# The library is every C file in these folders. CMakeLists.txt and the single header read these two lines.
FREESTANDING_FOLDERS := codec read record
HOSTED_FOLDERS := platform parallel session

FREESTANDING_SOURCES := $(wildcard $(FREESTANDING_FOLDERS:%=refcodec/%/*.c))
LIBRARY_SOURCES := $(FREESTANDING_SOURCES) $(wildcard $(HOSTED_FOLDERS:%=refcodec/%/*.c))

all: $(LIBRARY)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(eval $(call unit_tests,refcodec,$(wildcard refcodec/tests/*.c refcodec/tests/*.cpp),$(LIBRARY)))
