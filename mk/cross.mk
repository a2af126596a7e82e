# `make cross`. Each target is built in $(BUILD)/cross/TARGET, by a make that has its compiler.

# A target's make is given the host's.
CROSS_SINGLE_HEADER := $(SINGLE_HEADER)
EMULATED := s390x aarch64 armhf
PORTABLE_TESTS := $(BUILD)/portable-tests
toolchain_s390x := s390x-linux-gnu
toolchain_aarch64 := aarch64-linux-gnu
toolchain_armhf := arm-linux-gnueabihf
toolchain_cortex-m0 := arm-none-eabi
toolchain_cortex-m4 := arm-none-eabi
toolchain_windows := x86_64-w64-mingw32

PACKAGES_cross += qemu-user qemu-system-arm \
	gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
	gcc-arm-linux-gnueabihf libc6-dev-armhf-cross gcc-arm-none-eabi libnewlib-arm-none-eabi \
	gcc-mingw-w64-x86-64-win32 wine wine64 python3-pytest
CONDA_cross += zig

CROSS_GOALS := $(addprefix cross-,$(EMULATED) cortex-m0 cortex-m4 windows macos)
.PHONY: cross $(CROSS_GOALS)
cross: $(CROSS_GOALS) ## test on s390x, AArch64, 32-bit Arm and Cortex-M under qemu, and Windows under Wine; build for macOS

# These are for the recipe of cross-TARGET.
cross_build = $(BUILD)/cross/$*
cross_make = $(MAKE) -s BUILD=$(cross_build) CC=$(toolchain_$*)-gcc AR=$(toolchain_$*)-ar WERROR=1
emulator = qemu-$(subst armhf,arm,$*)
cross_conform = $(TPROF) conform --timeout=60s --name=$* --failures=$(cross_build)/failures
in_cross_build = $(patsubst $(BUILD)/%,$(cross_build)/%,$1)

$(addprefix cross-,$(EMULATED)): cross-%: $(TPROF)
	+@$(cross_make) LDFLAGS=-static $(call in_cross_build,$(REFERENCE_ADAPTER) $(RECORDER_ADAPTER) \
		$(PORTABLE_TESTS))
	$(cross_conform) --serve -- $(emulator) $(call in_cross_build,$(REFERENCE_ADAPTER))
	$(cross_conform) --mode=write -- $(emulator) $(call in_cross_build,$(RECORDER_ADAPTER))
	$(emulator) $(call in_cross_build,$(PORTABLE_TESTS))

cross-cortex-m0 cross-cortex-m4: cross-%: | $(AFTER_SETUP)
	+@$(cross_make) PIC_FLAGS= CFLAGS='-Os -mthumb -mcpu=$* -ffreestanding' $(cross_build)/freestanding.elf \
		$(cross_build)/bare-tests
	@sh refcodec/assurance/sizes.sh $(toolchain_$*) $(cross_build)
	timeout 300 qemu-system-arm -M mps2-an386 -nic none -nographic -monitor none -serial none -semihosting \
		-kernel $(cross_build)/bare-tests

# One server serves all the runs. It gets no Mono, browser or menu entries, and is told to say nothing.
wine_settings = WINEPREFIX=$(abspath $(cross_build))/wine WINEDEBUG=-all \
	WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
cross-windows: cross-%: $(TPROF) $(CROSS_SINGLE_HEADER)
	+@$(cross_make) PIC_FLAGS= LDFLAGS=-static CROSS_SINGLE_HEADER=$(CROSS_SINGLE_HEADER) windows-programs
	export $(wine_settings); mkdir -p $$WINEPREFIX; trap 'wineserver -k' EXIT; set -e; \
	wineserver -p60; wine wineboot --init >/dev/null 2>&1; \
	$(cross_conform) --serve -- wine $(call in_cross_build,$(REFERENCE_ADAPTER)).exe; \
	TPROF_WINE=$$(command -v wine) TPROF_SCENARIOS=$(abspath $(cross_build))/tests \
		$(PYTHON) -m pytest -q runtime/tests/session $(PYTEST_ARGS)

# Each links the library's sources, and then the single header, into the same programs.
ZIG ?= .conda/zig/bin/zig
MACOS_PROGRAMS := $(foreach cpu,aarch64 x86_64,$(BUILD)/cross/macos/$(cpu)-sources $(BUILD)/cross/macos/$(cpu)-single)
macos_cc = $(call quietly,CC) ZIG_GLOBAL_CACHE_DIR=$(abspath $(@D))/cache $(ZIG) cc -target $*-macos -std=c11 \
	$(WARNINGS) -Werror -Irefcodec/include refcodec/tests/programs/every_call.c -o $@
$(BUILD)/cross/macos/%-sources: $(CROSS_SINGLE_HEADER) | $(AFTER_SETUP)
	$(macos_cc) $(LIBRARY_SOURCES)
$(BUILD)/cross/macos/%-single: $(CROSS_SINGLE_HEADER) | $(AFTER_SETUP)
	$(macos_cc) -DTPROF_IMPLEMENTATION -include $<
cross-macos: | $(AFTER_SETUP)
	+@if command -v $(ZIG) >/dev/null; then $(MAKE) -s $(MACOS_PROGRAMS) && echo 'macos: built and linked, not run'; \
	else echo 'macos: NOT BUILT, as $(ZIG) is absent; `make setup cross` installs it with micromamba'; fi

# The rest is for the make that cross_make starts.

portable_objects = $(patsubst %,$(BUILD)/obj/portable/refcodec/%.o,assurance/criterion/criterion \
	$(addprefix tests/,pieces spell random_stream v2/file $1))
# These need no threads, and no fresh process each.
CODEC_TESTS := $(addprefix test_,classifier decoder framing named zones) $(addprefix v2/test_,decoder encoder reader)

# The stand-in for Criterion drops messages, which leaves some variables unused and some macros no arguments.
$(BUILD)/obj/portable/%.o: %.c
	$(compile) -Irefcodec/assurance -w
$(PORTABLE_TESTS): $(call portable_objects,$(CODEC_TESTS) $(addprefix test_,chunks encoder event_writer listing \
		properties recorder seek status validator)) $(LIBRARY)
	$(link)

# With no operating system, newlib asks qemu for memory and output.
$(BUILD)/bare-tests: $(call portable_objects,$(CODEC_TESTS)) \
		$(BUILD)/obj/portable/refcodec/assurance/cortex_m_vectors.o $(call objects,$(FREESTANDING_SOURCES))
	$(CC) $(CFLAGS) --specs=rdimon.specs -Wl,--section-start=.vectors=0 $^ -o $@

# With no C library, the link fails if anything is needed but the compiler's own helpers and the two
# functions that it may call for a struct.
$(BUILD)/freestanding.elf: $(call objects,$(FREESTANDING_SOURCES))
	$(CC) $(CFLAGS) -nostdlib $^ -lgcc -Wl,--entry=0,--defsym=memcpy=0,--defsym=memset=0 -o $@

# The session's scenarios but those for POSIX, and a plugin for each way of linking the library.
.PHONY: windows-programs
windows-programs: $(REFERENCE_ADAPTER).exe $(BUILD)/tests/session_scenarios.exe \
	$(patsubst %,$(BUILD)/tests/session_plugin_%.dll,archive shared single)
$(REFERENCE_ADAPTER).exe: $(call objects,conformance/adapters/reference.c $(ADAPTER_MODE_SOURCES)) $(LIBRARY)
	$(link)
$(BUILD)/tests/session_scenarios.exe: $(call objects,$(addprefix runtime/tests/session/,main.c calls.c threads.c \
		flight.c plugins.c)) $(LIBRARY)
	$(link)
link_dll = $(call quietly,LD) $(CC) $(WARNINGS) $(CFLAGS) -shared -static-libgcc -Irefcodec/include $^ -o $@
$(BUILD)/tests/tprof.dll: $(call objects,$(LIBRARY_SOURCES))
	$(link_dll)
$(BUILD)/tests/session_plugin_archive.dll: runtime/tests/session/programs/plugin.c $(LIBRARY)
	$(link_dll)
$(BUILD)/tests/session_plugin_shared.dll: runtime/tests/session/programs/plugin.c $(BUILD)/tests/tprof.dll
	$(link_dll)
$(BUILD)/tests/session_plugin_single.dll: runtime/tests/session/programs/plugin.c $(LIBRARY)
	$(filter-out $(LIBRARY),$(link_dll)) -DTPROF_IMPLEMENTATION -include $(CROSS_SINGLE_HEADER)
