# Installing, and the forms in which the project is shipped.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

PUBLIC_HEADERS := $(wildcard refcodec/include/tprof/*.h)
INTERNAL_HEADERS := $(wildcard refcodec/include/tprof/internal/*.h)
SINGLE_HEADER := $(BUILD)/single/tprof.h
MAN_PAGE := $(BUILD)/tprof.1

PACKAGES_single-header += python3
PACKAGES_dist += git
PACKAGES_test += cmake pkgconf
PACKAGES_install-test += $(PACKAGES_test) clang git man-db

.PHONY: single-header install uninstall dist install-test
single-header: $(SINGLE_HEADER) ## generate the library as one header, build/single/tprof.h
test-programs: $(SINGLE_HEADER) $(MAN_PAGE)

$(SINGLE_HEADER): install/single_header.py LICENSE $(PUBLIC_HEADERS) $(INTERNAL_HEADERS) $(LIBRARY_SOURCES) \
		$(wildcard refcodec/*/*.h) | $(AFTER_SETUP)
	$(call quietly,GEN) $(PYTHON) $< >$@

$(MAN_PAGE): install/man_page.sh $(TPROF)
	$(call quietly,GEN) sh $^ >$@

fill_in = sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	-e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|' \
	-e "s|@CMAKE_TO_INCLUDEDIR@|$$(realpath -ms --relative-to='$(LIBDIR)/cmake/tprof' '$(INCLUDEDIR)')|" \
	install/$1.in | install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/$2/$1'

install: all $(SHARED_LIBRARY) $(MAN_PAGE) ## install under PREFIX, staged in DESTDIR
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(TPROF)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(LIBRARY) $(BUILD)/shared/$(SONAME)
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libtprof.so'
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/tprof' $(PUBLIC_HEADERS)
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/tprof/internal' $(INTERNAL_HEADERS)
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/man/man1' $(MAN_PAGE)
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/tprof' LICENSE
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/tprof/spec' spec/*.md spec/*.ksy
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/tprof/vectors' vectors/*.md vectors/*.json
	cp -R vectors/golden vectors/golden2 vectors/captures '$(DESTDIR)$(DATADIR)/tprof/vectors'
	chmod -R u=rwX,go=rX '$(DESTDIR)$(DATADIR)/tprof'
	@$(call fill_in,tprof.pc,pkgconfig)
	@$(call fill_in,tprofConfig.cmake,cmake/tprof)
	@$(call fill_in,tprofConfigVersion.cmake,cmake/tprof)
	$(refresh_loader)

# Without this, a program linked against /usr/local/lib/libtprof.so would not start.
refresh_loader = $(if $(DESTDIR),,$(if $(filter /usr/%,$(LIBDIR)),-ldconfig))

uninstall: ## remove what install put there
	rm -f '$(DESTDIR)$(BINDIR)/tprof' '$(DESTDIR)$(DATADIR)/man/man1/tprof.1' \
		$(foreach file,libtprof.a libtprof.so $(SONAME) pkgconfig/tprof.pc,'$(DESTDIR)$(LIBDIR)/$(file)')
	rm -rf '$(DESTDIR)$(LIBDIR)/cmake/tprof' '$(DESTDIR)$(INCLUDEDIR)/tprof/internal' \
		$(foreach part,LICENSE spec vectors,'$(DESTDIR)$(DATADIR)/tprof/$(part)')
	@rm -f $(foreach header,$(notdir $(PUBLIC_HEADERS)),'$(DESTDIR)$(INCLUDEDIR)/tprof/$(header)')
	@rmdir '$(DESTDIR)$(INCLUDEDIR)/tprof' '$(DESTDIR)$(DATADIR)/tprof' 2>/dev/null || true
	$(refresh_loader)

dist: | $(AFTER_SETUP) ## archive the committed sources as build/tprof-VERSION.tar.gz
	mkdir -p $(BUILD)
	git archive --prefix=tprof-$(VERSION)/ -o $(BUILD)/tprof-$(VERSION).tar.gz HEAD

install-test: dist ## build and install the last commit elsewhere, and use it as a program would
	$(PYTHON) -m pytest -q -n auto install/tests/check_installation.py
