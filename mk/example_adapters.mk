# The example adapters in Python, JavaScript and Rust.

RUST_ADAPTER_SOURCE := conformance/adapters/rust/adapter.rs
RUST_ADAPTER := $(BUILD)/rust-adapter
EXAMPLE_REPORTS := $(patsubst %,$(BUILD)/conformance-examples/%.json,reference python javascript rust python2)

# $(call unless_on_path,PROGRAM,PACKAGE), since Rust and Node.js often come from elsewhere than Debian.
unless_on_path = $(if $(shell command -v $1),,$2)
PACKAGES_test += $(call unless_on_path,rustc,rustc)
PACKAGES_lint += $(call unless_on_path,rustfmt,rustfmt)
PACKAGES_conformance-examples += python3 $(call unless_on_path,rustc,rustc) $(call unless_on_path,node,nodejs)

test-programs: $(RUST_ADAPTER)

# rustc warns if it is told of a job server that make does not share with it.
$(RUST_ADAPTER): $(RUST_ADAPTER_SOURCE) | $(AFTER_SETUP)
	$(call quietly,RUSTC) env -u MAKEFLAGS -u MFLAGS rustc --edition 2021 -O -D warnings $< -o $@

.PHONY: rust-lint conformance-examples $(EXAMPLE_REPORTS)
lint: rust-lint
rust-lint: | $(AFTER_SETUP)
	rustfmt --edition 2021 --check $(RUST_ADAPTER_SOURCE)

EXAMPLE_ADAPTER_reference = $(REFERENCE_ADAPTER)
EXAMPLE_ADAPTER_python = $(PYTHON) conformance/adapters/python/adapter.py
EXAMPLE_ADAPTER_python2 = $(PYTHON) conformance/adapters/python/adapter2.py
EXAMPLE_ADAPTER_javascript = node conformance/adapters/javascript/adapter.mjs
EXAMPLE_ADAPTER_rust = $(RUST_ADAPTER)

$(EXAMPLE_REPORTS): $(BUILD)/conformance-examples/%.json: $(TPROF) $(REFERENCE_ADAPTER) $(RUST_ADAPTER)
	$(call quietly,CONFORM) summary=$$($(TPROF) conform --serve --name=$* --format=json -o $@ \
		--failures=$(@D)/$*-failures $(CONFORM_FLAGS) -- $(EXAMPLE_ADAPTER_$*)); \
		status=$$?; printf '\n%s\n%s\n' $* "$$summary"; exit $$status

conformance-examples: $(EXAMPLE_REPORTS) ## run the suite on the example adapters, and write an HTML matrix
	$(TPROF) conform --format=html -o $(BUILD)/conformance-examples.html $(addprefix --compare=,$^)
