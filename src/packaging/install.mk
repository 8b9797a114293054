# This file defines the targets that install, uninstall and pack the project.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

# The installed files name these folders, so they must be absolute. $(abspath) would split a path at
# its spaces. An empty PREFIX means the root.
absolute = $(if $(filter-out /%,$(firstword $1)),$(CURDIR)/)$1
$(foreach name,BINDIR LIBDIR INCLUDEDIR MANDIR PREFIX,\
    $(eval override $(name) := $$(call absolute,$$($(name)))))

HEADERS := $(wildcard include/sightline/*.h)
LIBRARIES := sightline sightline-view
CMAKE_FILES := sightline-config.cmake sightline-config-version.cmake
CMAKEDIR = $(LIBDIR)/cmake/sightline

POINTER_SIZE = $(shell echo __SIZEOF_POINTER__ | $(COMPILE) -E -P -x c -)
FILL_IN = VERSION=$(VERSION) SOVERSION=$(SOVERSION) POINTER_SIZE=$(POINTER_SIZE) PREFIX='$(PREFIX)' \
    LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' src/packaging/fill-in

# The loader's cache matters only to a real installation, and only root can write it.
REFRESH_LOADER = if [ -z '$(DESTDIR)' ] && [ -w /etc/ld.so.cache ]; then PATH=$$PATH:/sbin ldconfig; fi

.PHONY: install install-lib uninstall dist

install: install-lib $(COMMAND)
	install -Dm755 $(COMMAND) '$(DESTDIR)$(BINDIR)/sightline'
	install -Dm644 src/cli/sightline.1 '$(DESTDIR)$(MANDIR)/man1/sightline.1'

install-lib: lib
	$(if $(filter linux,$(SYSTEM)),,$(error Only a Linux build installs: copy $(BUILD) and include))
	install -d '$(DESTDIR)$(INCLUDEDIR)/sightline' '$(DESTDIR)$(LIBDIR)/pkgconfig' \
	    '$(DESTDIR)$(CMAKEDIR)'
	install -m644 $(HEADERS) '$(DESTDIR)$(INCLUDEDIR)/sightline'
	install -m644 $(STATIC) $(VIEW_STATIC) '$(DESTDIR)$(LIBDIR)'
	install -m755 $(SHARED).$(VERSION) $(VIEW_SHARED).$(VERSION) '$(DESTDIR)$(LIBDIR)'
	@set -e; for name in $(LIBRARIES); do \
	    ln -sf lib$$name.so.$(VERSION) '$(DESTDIR)$(LIBDIR)'/lib$$name.so.$(SOVERSION); \
	    ln -sf lib$$name.so.$(SOVERSION) '$(DESTDIR)$(LIBDIR)'/lib$$name.so; \
	    $(FILL_IN) src/packaging/$$name.pc.in '$(DESTDIR)$(LIBDIR)'/pkgconfig/$$name.pc; \
	done
	@set -e; for name in $(CMAKE_FILES); do \
	    $(FILL_IN) src/packaging/$$name.in '$(DESTDIR)$(CMAKEDIR)'/$$name; \
	done
	@$(REFRESH_LOADER)
	@command -v pkg-config >/dev/null || \
	    echo 'To find the libraries with pkg-config, install the package pkgconf.'

uninstall:
	@rm -fv '$(DESTDIR)$(BINDIR)/sightline' '$(DESTDIR)$(MANDIR)/man1/sightline.1' \
	    $(foreach name,$(notdir $(HEADERS)),'$(DESTDIR)$(INCLUDEDIR)/sightline/$(name)') \
	    $(foreach name,$(CMAKE_FILES),'$(DESTDIR)$(CMAKEDIR)/$(name)') \
	    $(foreach name,$(LIBRARIES),'$(DESTDIR)$(LIBDIR)/pkgconfig/$(name).pc' \
	        $(foreach end,a so so.$(SOVERSION) so.$(VERSION),'$(DESTDIR)$(LIBDIR)/lib$(name).$(end)'))
	@for folder in '$(DESTDIR)$(INCLUDEDIR)/sightline' '$(DESTDIR)$(CMAKEDIR)'; do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done
	@$(REFRESH_LOADER)

dist:
	@mkdir -p build
	tar -czf build/sightline-$(VERSION).tar.gz --transform 's|^|sightline-$(VERSION)/|S' \
	    --sort=name --owner=0 --group=0 --numeric-owner --exclude=node_modules \
	    Makefile $(wildcard README.md .ci .clang-* .gitignore bench docs) include src tests
