# This file defines the targets that install, uninstall and pack the project.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

HEADERS := $(wildcard include/sightline/*.h)
LIBRARIES := sightline sightline-view
CMAKE_FILES := sightline-config.cmake sightline-config-version.cmake
CMAKEDIR = $(LIBDIR)/cmake/sightline

# $(call fill_in,TEMPLATE,FILE) writes the template to FILE with its @NAMES@ replaced.
sed_text = $(subst &,\&,$(subst |,\|,$1))
fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SOVERSION@|$(SOVERSION)|' \
    -e 's|@PREFIX@|$(call sed_text,$(PREFIX))|' \
    -e 's|@LIBDIR@|$(call sed_text,$(subst $(PREFIX)/lib,$${prefix}/lib,$(LIBDIR)))|' \
    -e 's|@INCLUDEDIR@|$(call sed_text,$(subst $(PREFIX)/include,$${prefix}/include,$(INCLUDEDIR)))|' \
    -e "s|@LIB_TO_INCLUDE@|$$(realpath -ms --relative-to='$(LIBDIR)' '$(INCLUDEDIR)')|" \
    $1 >$2 && chmod 644 $2

# The loader's cache matters only to a real installation, and only root can write it.
REFRESH_LOADER = if [ -z '$(DESTDIR)' ] && [ -w /etc/ld.so.cache ]; then PATH=$$PATH:/sbin ldconfig; fi

.PHONY: install install-lib uninstall dist

install: install-lib $(COMMAND)
	install -Dm755 $(COMMAND) '$(DESTDIR)$(BINDIR)/sightline'
	install -Dm644 src/cli/sightline.1 '$(DESTDIR)$(MANDIR)/man1/sightline.1'

install-lib: lib
	install -Dm644 -t '$(DESTDIR)$(INCLUDEDIR)/sightline' $(HEADERS)
	install -Dm644 -t '$(DESTDIR)$(LIBDIR)' $(STATIC) $(VIEW_STATIC)
	install -Dm755 -t '$(DESTDIR)$(LIBDIR)' $(SHARED).$(VERSION) $(VIEW_SHARED).$(VERSION)
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(CMAKEDIR)'
	@set -e; for name in $(LIBRARIES); do \
	    ln -sf lib$$name.so.$(VERSION) '$(DESTDIR)$(LIBDIR)'/lib$$name.so.$(SOVERSION); \
	    ln -sf lib$$name.so.$(SOVERSION) '$(DESTDIR)$(LIBDIR)'/lib$$name.so; \
	    $(call fill_in,src/packaging/$$name.pc.in,'$(DESTDIR)$(LIBDIR)'/pkgconfig/$$name.pc); \
	done
	@set -e; for name in $(CMAKE_FILES); do \
	    $(call fill_in,src/packaging/$$name.in,'$(DESTDIR)$(CMAKEDIR)'/$$name); \
	done
	@$(REFRESH_LOADER)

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
