# src/ is freestanding; src/hosted/ may use libc and pthreads.
FREESTANDING_SOURCES := $(wildcard refcodec/src/*.c)
LIBRARY_SOURCES := $(FREESTANDING_SOURCES) $(wildcard refcodec/src/hosted/*.c)

all: $(LIBRARY)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(eval $(call unit_tests,refcodec,$(wildcard refcodec/tests/*.c refcodec/tests/*.cpp),$(LIBRARY)))
