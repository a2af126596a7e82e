# Link-time optimisation would assemble the file later, perhaps where the parts cannot be found.
$(call objects,tools/report/page.c): PROJECT_CFLAGS += -fno-lto
$(call objects,tools/report/page.c): $(wildcard tools/report/page/*)
