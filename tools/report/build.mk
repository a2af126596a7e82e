PACKAGES_test += firefox-esr fonts-dejavu-core
# The resolver's library has the C library's base64.
TPROF_LIBS += -lresolv

# Link-time optimisation would assemble the file later, perhaps where the parts cannot be found.
$(call objects,tools/report/page.c): PROJECT_CFLAGS += -fno-lto
$(call objects,tools/report/page.c): $(wildcard tools/report/page/*)
