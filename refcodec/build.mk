# The first three folders are freestanding; the others may use libc and threads.
FREESTANDING_SOURCES := $(wildcard $(patsubst %,refcodec/%/*.c,codec read record))
LIBRARY_SOURCES := $(FREESTANDING_SOURCES) $(wildcard $(patsubst %,refcodec/%/*.c,platform parallel session))

all: $(LIBRARY)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(eval $(call unit_tests,refcodec,$(wildcard refcodec/tests/*.c refcodec/tests/*.cpp),$(LIBRARY)))
