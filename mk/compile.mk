# How C and C++ are compiled and linked. WERROR=1 makes warnings errors; SANITIZE=LIST adds sanitizers.

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wformat=2 $(if $(WERROR),-Werror)
# No sanitizer of ours sees a read of an unset variable, so those get a value that is sure to be wrong.
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -ftrivial-auto-var-init=pattern)
PROJECT_CPPFLAGS = -Irefcodec/include -I. -I$(BUILD)/generated -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
PROJECT_CFLAGS = -std=c11 $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes $(SANITIZER_FLAGS)
PROJECT_CXXFLAGS = -std=c++14 $(WARNINGS) $(SANITIZER_FLAGS)

# Everything that needs a package waits for `setup`, when that is among the goals.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

# V=1 shows whole commands.
quietly = $(if $(V),,@echo '$1 $@' &&) mkdir -p $(@D) &&
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $1))
compile = $(call quietly,CC) $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
archive = $(call quietly,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)
link = $(call quietly,LD) $(CC) $(SANITIZER_FLAGS) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) \
	$(PROJECT_LIBS) $(LDLIBS) -pthread -o $@

$(BUILD)/obj/%.o: %.c | $(AFTER_SETUP)
	$(compile)

$(BUILD)/obj/%.o: %.cpp | $(AFTER_SETUP)
	$(call quietly,CXX) $(CXX) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CXXFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
