# The npm package and its playground; see docs/javascript.md. tsc, eslint, prettier and Playwright
# are those of tests/viewer.
#   make setup-web      installs the tool chain, npm and Chromium
#   make web-package    packs build/web/sightline-VERSION.tgz
#   make playground     serves the playground on the loopback address; PORT=8000

WEB_SOURCE := src/bindings/javascript
WEB_MODULES := $(wildcard $(WEB_SOURCE)/lib/*.js)
WEB_PACKAGE := build/web/package
WEB_TARBALL := build/web/sightline-$(VERSION).tgz
WASM_FILES := build/wasm/sightline.wasm build/wasm/sightline-view.wasm
# With this, `make -j setup-web web-test` installs before it builds.
AFTER_WEB_SETUP := $(filter setup-web,$(MAKECMDGOALS))

.PHONY: setup-web web-package web-files wasm-modules playground
setup-web: setup-wasm
	@$(INSTALL_MISSING) gcc libc6-dev
	+@$(MAKE) setup-viewer $(VIEWER_INSTALLED)

ifeq ($(CONFIG),wasm)

# A module exports the C functions that its JavaScript names in quotes, and the linker drops all
# other code. The stack comes first in memory, so that an overflow traps and corrupts nothing.
# The default printf of wasi-libc reports a long double on stderr, and so would import file calls.
wasm_exports = malloc free $(filter $(shell tests/checks/public-functions) sightline_js_%,\
    $(sort $(shell grep -ohP '(?<=")sightline_\w+(?=")' $1)))
link_wasm = $(call say,LINK) $(LINK) -mexec-model=reactor $(filter %.o %.a,$^) -o $@ \
    -lc-printscan-long-double -Wl,--strip-all,--stack-first,-z,stack-size=262144 \
    $(addprefix -Xlinker --export=,$(call wasm_exports,$(filter %.js,$^)))

$(BUILD)/sightline.wasm: $(OBJ)/$(WEB_SOURCE)/callbacks.o $(STATIC) \
    $(filter-out $(WEB_SOURCE)/lib/view%,$(WEB_MODULES))
	$(link_wasm) -Wl,--import-undefined

$(BUILD)/sightline-view.wasm: $(VIEW_STATIC) $(filter $(WEB_SOURCE)/lib/view%,$(WEB_MODULES)) \
    $(WEB_SOURCE)/lib/library.js
	$(link_wasm)

wasm-modules: $(WASM_FILES)
	@:

else

wasm-modules: | $(AFTER_WEB_SETUP)
	+@$(MAKE) CONFIG=wasm wasm-modules

endif

web-files: wasm-modules
	@rm -rf $(WEB_PACKAGE) && mkdir -p $(WEB_PACKAGE)/lib
	@cp $(WEB_MODULES) $(WASM_FILES) $(WEB_PACKAGE)/lib
	@sed 's/^  "name".*/&\n  "version": "$(VERSION)",/' $(WEB_SOURCE)/package.json \
	    >$(WEB_PACKAGE)/package.json

web-package: web-files
	+@$(MAKE) -s $(VIEWER_INSTALLED)
	@$(VIEWER_TOOLS)/tsc --project $(WEB_SOURCE) --outDir $(WEB_PACKAGE)/lib
	@npm pack --silent --pack-destination $(dir $(WEB_TARBALL)) ./$(WEB_PACKAGE) >/dev/null
	@echo 'Packed $(WEB_TARBALL)'

playground: web-files
	@node $(WEB_SOURCE)/serve-playground.js $(WEB_PACKAGE) $(or $(PORT),8000)
