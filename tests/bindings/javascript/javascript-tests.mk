# The tests of the npm package and its playground. CHROMIUM names a browser that is not `chromium`
# on the PATH.
#   make web-test      lints, packs, and tests the packed form; T=view keeps the files with that text
#   make web-format    runs prettier in place

WEB_TESTS := tests/bindings/javascript
WEB_FILES := $(call find,$(WEB_SOURCE) $(WEB_TESTS),%.js %.ts %.json %.html %.css) \
    docs/examples/fog.mjs

.PHONY: web-format web-lint web-test
web-format: $$(VIEWER_INSTALLED)
	@$(PRETTIER) --write $(WEB_FILES)

web-lint: $$(VIEWER_INSTALLED)
	@$(PRETTIER) --check $(WEB_FILES)
	@$(VIEWER_TOOLS)/eslint --config $(WEB_TESTS)/eslint.config.js $(filter %.js %.mjs,$(WEB_FILES))

web-test: | $(AFTER_WEB_SETUP)
	+@$(MAKE) web-lint web-package portable-script
	@$(WEB_TESTS)/run $(WEB_TARBALL) $(PORTABLE_GAME).jsonl '$(T)'
