# The hooks of -finstrument-functions. They are an object, since the linker may pass over an archive and take
# libc's empty hooks.

FUNCTIONS_OBJECT := $(BUILD)/tprof-functions.o
FUNCTIONS_PARTS := $(call objects,$(wildcard runtime/functions/*.c))

all: $(FUNCTIONS_OBJECT)

$(FUNCTIONS_PARTS): PROJECT_CFLAGS += $(PIC_FLAGS)
$(FUNCTIONS_OBJECT): $(FUNCTIONS_PARTS)
	$(call quietly,LD) $(CC) $(CFLAGS) -r -nostdlib $^ -o $@
