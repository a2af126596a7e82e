# The library is every C file in these folders. CMakeLists.txt and the single header read these two lines.
FREESTANDING_FOLDERS := codec read record
HOSTED_FOLDERS := platform parallel session

FREESTANDING_SOURCES := $(wildcard $(FREESTANDING_FOLDERS:%=refcodec/%/*.c))
LIBRARY_SOURCES := $(FREESTANDING_SOURCES) $(wildcard $(HOSTED_FOLDERS:%=refcodec/%/*.c))

all: $(LIBRARY)

# The archive may be linked into a plugin, and the shared library is made of the same objects.
PIC_FLAGS := -fPIC -fno-semantic-interposition
$(call objects,$(LIBRARY_SOURCES)): PROJECT_CFLAGS += $(PIC_FLAGS)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(eval $(call unit_tests,refcodec,$(wildcard refcodec/tests/*.c refcodec/tests/*.cpp),$(LIBRARY)))
