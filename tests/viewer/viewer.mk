# The page of --html: its types, lint and format, and its tests in headless Chromium, which leave
# screenshots in build/viewer. CHROMIUM names a browser that is not `chromium` on the PATH.

VIEWER_TOOLS := tests/viewer/node_modules/.bin
VIEWER_INSTALLED := tests/viewer/node_modules/.package-lock.json
VIEWER_FILES := $(wildcard src/cli/show/page/* tests/viewer/*.js)
PRETTIER := $(VIEWER_TOOLS)/prettier --print-width 100 --log-level warn

.PHONY: setup-viewer viewer-format viewer-lint viewer-test
setup-viewer:
	@$(INSTALL_MISSING) $(if $(CHROMIUM),,chromium) $(if $(shell command -v npm),,npm)

$(VIEWER_INSTALLED): tests/viewer/package-lock.json | $(filter setup-viewer,$(MAKECMDGOALS))
	@npm ci --prefix tests/viewer --no-audit --no-fund --loglevel error

viewer-format: $(VIEWER_INSTALLED)
	@$(PRETTIER) --write $(VIEWER_FILES)

viewer-lint: $(VIEWER_INSTALLED)
	@$(PRETTIER) --check $(VIEWER_FILES)
	@$(VIEWER_TOOLS)/tsc --project tests/viewer
	@$(VIEWER_TOOLS)/eslint --config tests/viewer/eslint.config.js $(filter %.js,$(VIEWER_FILES))

RECORD_SERVER := $(BUILD)/record-server
$(RECORD_SERVER): $(call objects,tests/viewer/record_server.c) $(STATIC)
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) -o $@ $(AFTER_LINKING)

viewer-test: viewer-lint $(COMMAND) $(RECORD_SERVER) $(BUILD)/enet-server
	@SIGHTLINE_BUILD=$(BUILD) node --test --test-concurrency 1 --test-reporter spec \
	    tests/viewer/*.test.js
