# Exports are checked in the programs that will open them.
PACKAGES_test += chromium
NODE_MODULES_test := 1

PACKAGES_test += zstd
