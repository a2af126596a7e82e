# The shared library.

VERSION := $(shell sed -n 's/.*define TPROF_VERSION "\(.*\)"/\1/p' refcodec/include/tprof/tprof.h)
# Callers own the structs and inline the steps, so the binary interface may change with each minor release.
ABI_VERSION := $(basename $(VERSION))
SONAME := libtprof.so.$(ABI_VERSION)
SHARED_OBJECTS := $(call objects,$(LIBRARY_SOURCES))

.PHONY: shared
shared: $(SHARED_LIBRARY) ## build the shared library

# For other code that is loaded at run time.
$(BUILD)/obj/pic/%.o: PROJECT_CFLAGS += $(PIC_FLAGS)
$(BUILD)/obj/pic/%.o: %.c | $(AFTER_SETUP)
	$(compile)

$(BUILD)/libtprof.map: $(SHARED_OBJECTS)
	$(call quietly,GEN) { echo '{ global:'; $(or $(NM),nm) -g --defined-only $^ | \
		sed -n '/ tprof_internal_/d; s/.* \(tprof2\?_[a-z0-9_]*\)$$/\1;/p'; echo 'local: *; };'; } >$@

# One session serves all the plugins that come and go.
$(BUILD)/shared/$(SONAME): PROJECT_LIBS = -shared -Wl,-soname,$(SONAME),--version-script,$(BUILD)/libtprof.map,-z,nodelete
$(BUILD)/shared/$(SONAME): $(SHARED_OBJECTS) $(BUILD)/libtprof.map
	$(link)

$(SHARED_LIBRARY): $(BUILD)/shared/$(SONAME)
	@ln -sf $(SONAME) $@
