# `make setup GOAL...` installs what those goals lack. No other goal installs anything.
# A goal declares Debian packages in PACKAGES_<goal>, and sets NODE_MODULES_<goal> if it needs package.json.

PACKAGES_all += gcc libc6-dev

SETUP_GOALS := all $(or $(filter-out setup,$(MAKECMDGOALS)),test)
SETUP_PACKAGES = $(sort $(foreach goal,$(SETUP_GOALS),$(PACKAGES_$(goal))))
SETUP_NODE_MODULES = $(strip $(foreach goal,$(SETUP_GOALS),$(NODE_MODULES_$(goal))))

.PHONY: setup
setup: ## install the packages that the other goals on the command line need
	@sh mk/setup.sh $(if $(SETUP_NODE_MODULES),--node-modules) $(SETUP_PACKAGES)
