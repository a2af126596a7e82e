# Installing, and the forms in which the project is shipped.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

PUBLIC_HEADERS := $(wildcard refcodec/include/tprof/*.h)
MAN_PAGE := $(BUILD)/tprof.1

PACKAGES_single-header += python3
PACKAGES_dist += git
PACKAGES_kit += clang libclang-rt-dev
PACKAGES_test += cmake pkgconf
PACKAGES_install-test += $(PACKAGES_test) $(PACKAGES_kit) git man-db
CONDA_install-test += actionlint

.PHONY: single-header kit install uninstall dist static install-test
single-header: $(SINGLE_HEADER) ## generate the library as one header, build/single/tprof.h
test-programs: $(SINGLE_HEADER) $(MAN_PAGE)

$(SINGLE_HEADER): install/single_header.py LICENSE $(shell find refcodec runtime -name '*.[ch]') | $(AFTER_SETUP)
	$(call quietly,GEN) $(PYTHON) $< >$@

$(MAN_PAGE): install/man_page.sh $(TPROF)
	$(call quietly,GEN) sh $^ >$@

# The recording benchmark as it is installed: without the peers that need more packages, and beside the library.
KIT_BENCHMARK := $(BUILD)/kit/recording
KIT_PLUGIN := $(BUILD)/kit/recording-shared.so

$(KIT_BENCHMARK): PROJECT_LIBS = $(filter-out -lstdc++,$(RECORDING_LIBS)) -ljansson -lm '-Wl,-rpath,$$ORIGIN/..'
$(KIT_BENCHMARK): $(call objects,$(wildcard bench/recording/*.c) $(BENCH_HARNESS) \
		$(filter-out %.cpp %/barectf.c,$(RECORDING_PLUGINS))) $(LIBRARY) | $(SHARED_LIBRARY)
	$(link)
$(KIT_PLUGIN): PROJECT_LIBS = -shared -L$(dir $(SHARED_LIBRARY)) -ltprof '-Wl,-rpath,$$ORIGIN/..'
$(KIT_PLUGIN): $(SHARED_PLUGIN_OBJECTS) $(SHARED_LIBRARY)
	$(link)

# These keep their places under share/tprof, so that the manual's links and include paths hold there too.
SHARED_PARTS := README.md CHANGELOG.md LICENSE docs spec vectors examples refcodec runtime conformance fuzz bench tools
list_shared_parts = find $(SHARED_PARTS) \( -name tests -o -name corpus -o -name __pycache__ \) -prune \
	-o -type f ! -name '*.zst' -print

# $(call fill_in,NAME,FOLDER,MODE) installs install/NAME.in. Relative paths let the installed tree be moved.
relative = $$(realpath -ms --relative-to='$1' '$2')
fill_in = sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	-e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|' \
	-e "s|@POINTER_SIZE@|$$(echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -)|" \
	-e "s|@TO_INCLUDEDIR@|$(call relative,$2,$(INCLUDEDIR))|; s|@TO_LIBDIR@|$(call relative,$2,$(LIBDIR))|" \
	-e "s|@TO_DATADIR@|$(call relative,$2,$(DATADIR))|" \
	install/$1.in | install -D -m $3 /dev/stdin '$(DESTDIR)$2/$(1:.sh=)'

PROGRAMS = $(TPROF) $(REFERENCE_ADAPTER) $(RECORDER_ADAPTER)

kit: all $(SHARED_LIBRARY) $(MAN_PAGE) $(KIT_BENCHMARK) $(KIT_PLUGIN) ## build all that install needs
kit: $(ARCHIVE_PLUGIN)

install: kit ## install under PREFIX, staged in DESTDIR
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(PROGRAMS)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(LIBRARY) $(BUILD)/shared/$(SONAME) $(FUNCTIONS_OBJECT)
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libtprof.so'
	install -D -m 755 -t '$(DESTDIR)$(LIBDIR)/tprof' $(KIT_BENCHMARK) $(KIT_PLUGIN) $(ARCHIVE_PLUGIN)
	cd refcodec/include && find tprof -name '*.h*' -exec install -D -m 644 {} '$(abspath $(DESTDIR))$(INCLUDEDIR)/{}' \;
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/man/man1' $(MAN_PAGE)
	$(remove_shared_parts)
	install -d '$(DESTDIR)$(DATADIR)/tprof'
	$(list_shared_parts) | xargs cp --parents -t '$(DESTDIR)$(DATADIR)/tprof'
	chmod -R u=rwX,go=rX '$(DESTDIR)$(DATADIR)/tprof'
	@$(call fill_in,tprof-fuzz.sh,$(BINDIR),755)
	@$(call fill_in,tprof-bench.sh,$(BINDIR),755)
	@$(call fill_in,tprof.pc,$(LIBDIR)/pkgconfig,644)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)/cmake/tprof' install/tprofConfig.cmake
	@$(call fill_in,tprofTargets.cmake,$(LIBDIR)/cmake/tprof,644)
	@$(call fill_in,tprofConfigVersion.cmake,$(LIBDIR)/cmake/tprof,644)
	$(refresh_loader)

# Without this, a program linked against /usr/local/lib/libtprof.so would not start.
refresh_loader = $(if $(DESTDIR),,$(if $(filter /usr/%,$(LIBDIR)),-ldconfig))

# An earlier release's files would be compiled with this one's. A checkout that lies there is left alone.
remove_shared_parts = @if [ -e '$(DESTDIR)$(DATADIR)/tprof/Makefile' ]; then \
		echo '$(DESTDIR)$(DATADIR)/tprof holds the sources of tprof; choose another DATADIR' >&2; exit 1; fi; \
	rm -rf $(foreach part,$(SHARED_PARTS),'$(DESTDIR)$(DATADIR)/tprof/$(part)')

uninstall: ## remove what install put there
	$(remove_shared_parts)
	rm -f $(foreach file,$(notdir $(PROGRAMS)) tprof-fuzz tprof-bench,'$(DESTDIR)$(BINDIR)/$(file)') \
		$(foreach file,libtprof.a libtprof.so $(SONAME) pkgconfig/tprof.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
		$(foreach file,$(notdir $(KIT_BENCHMARK) $(KIT_PLUGIN) $(ARCHIVE_PLUGIN)) libtools.a, \
			'$(DESTDIR)$(LIBDIR)/tprof/$(file)') \
		'$(DESTDIR)$(LIBDIR)/$(notdir $(FUNCTIONS_OBJECT))' '$(DESTDIR)$(DATADIR)/man/man1/tprof.1'
	rm -rf '$(DESTDIR)$(LIBDIR)/cmake/tprof' $(foreach folder,internal compat,'$(DESTDIR)$(INCLUDEDIR)/tprof/$(folder)')
	@rm -f $(foreach header,$(notdir $(PUBLIC_HEADERS)),'$(DESTDIR)$(INCLUDEDIR)/tprof/$(header)')
	@rmdir $(foreach folder,INCLUDEDIR DATADIR LIBDIR,'$(DESTDIR)$($(folder))/tprof') 2>/dev/null || true
	$(refresh_loader)

dist: | $(AFTER_SETUP) ## archive the last commit, and also just its spec and vectors, in build/
	mkdir -p $(BUILD)
	git archive --prefix=tprof-$(VERSION)/ -o $(BUILD)/tprof-$(VERSION).tar.gz HEAD
	git archive --prefix=tprof-vectors-$(VERSION)/ -o $(BUILD)/tprof-vectors-$(VERSION).tar.gz HEAD \
		LICENSE spec vectors ':!*/tests/*' ':!vectors/generator' ':!*.mk'

# Debian gives YAJL's archive another name.
static: | $(AFTER_SETUP) ## build build/static/tprof, which needs no shared library
	+@$(MAKE) BUILD=$(BUILD)/static LDFLAGS='$(LDFLAGS) -static -s' TPROF_LIBS='$(TPROF_LIBS:-lyajl=-lyajl_s)' \
		$(BUILD)/static/tprof $(BUILD)/static/tprof-adapter

install-test: dist static ## build and install the last commit elsewhere, and use it as a program would
	$(PYTHON) -m pytest -q -n auto --dist=loadfile install/tests/check_*.py
