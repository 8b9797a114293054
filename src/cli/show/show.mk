# The page's sources are part of this object, which the compiler's list of headers does not say.
$(call objects,src/cli/show/html_writer.c): $(wildcard src/cli/show/page/*)
$(call objects,src/cli/show/html_writer.c src/cli/show/html_output.c): | $(call need,zlib.h,zlib1g-dev)
