# The page's sources are part of this object, which the compiler's list of headers does not say.
$(call objects,src/cli/show/document.c): $(wildcard src/cli/show/page/*)
$(call objects,src/cli/show/document.c src/cli/show/page.c): | $(call need,zlib.h,zlib1g-dev)
