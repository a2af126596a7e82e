# `make help` lists the goals. Each folder keeps its own rules in a build.mk.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
# Debian's interpreter, which sees the modules that `make setup` installs.
PYTHON ?= /usr/bin/python3

LIBRARY := $(BUILD)/libtprof.a
# In a folder of its own, so that -L$(BUILD) -ltprof links the archive.
SHARED_LIBRARY := $(BUILD)/shared/libtprof.so
SINGLE_HEADER := $(BUILD)/single/tprof.h
TPROF := $(BUILD)/tprof
# All of the command but its command line, which tests and fuzzers link too.
TOOLS_ARCHIVE := $(BUILD)/libtools.a

ifeq ($(MAKELEVEL)$(filter -j% clean,$(MAKEFLAGS) $(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

.PHONY: all clean help
all: ## build the library and the command

include mk/compile.mk mk/test.mk
include $(sort $(wildcard */build.mk */*/build.mk))
include $(filter-out mk/compile.mk mk/test.mk,$(sort $(wildcard mk/*.mk)))

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## list the goals
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | expand -t 18
