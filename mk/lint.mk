# Formatters, linters and the type checker.

PACKAGES_lint += $(PACKAGES_test) clang-format clang-tidy flake8 mypy shellcheck
NODE_MODULES_lint := 1
PACKAGES_format += clang-format

sources_named = $(shell find * .ci -type d \( -name node_modules -o -path build -o -path '$(BUILD)' \) -prune \
	-o -type f \( $1 \) -print | sort)
C_FILES = $(call sources_named,-name '*.[ch]' -o -name '*.[ch]pp')
PYTHON_FILES = $(call sources_named,-name '*.py')
TYPED_PYTHON_FILES = $(call sources_named,-name '*.py' ! -path '*/tests/*' ! -path 'tests/*' ! -name conftest.py)
SHELL_FILES = $(call sources_named,-name '*.sh' -o -name '*.sh.in' -o -path .ci/run)
TIDY_SOURCES ?= $(filter-out %.h %.hpp,$(C_FILES))

.PHONY: lint format format-check tidy tidy-inputs python-lint javascript-lint shell-lint
lint: format-check tidy python-lint javascript-lint shell-lint ## run the linters and the type checker

format: | $(AFTER_SETUP) ## rewrite all C in the project's style
	@clang-format -i $(C_FILES)

format-check: | $(AFTER_SETUP)
	@clang-format --dry-run --Werror $(C_FILES)

# The analyser's usual budget of paths for each function is three times this, and would take half of CI's time.
TIDY_BUDGET ?= -Xclang -analyzer-config -Xclang max-nodes=75000

# A generated header that some source includes is a prerequisite of tidy-inputs.
tidy: $(addprefix tidy/,$(TIDY_SOURCES))
tidy/%: tidy-inputs | $(AFTER_SETUP)
	@clang-tidy --quiet $* -- $(PROJECT_CPPFLAGS) $(TIDY_FLAGS) $(TIDY_BUDGET) -fno-caret-diagnostics \
		$(if $(filter %.cpp,$*),$(PROJECT_CXXFLAGS),$(PROJECT_CFLAGS))

python-lint: | $(AFTER_SETUP)
	$(PYTHON) -m flake8 $(PYTHON_FILES)
	$(PYTHON) -m mypy --strict --explicit-package-bases --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON_FILES)

javascript-lint: | $(AFTER_SETUP)
	node_modules/.bin/eslint .

shell-lint: | $(AFTER_SETUP)
	shellcheck $(SHELL_FILES)
