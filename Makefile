# Sightline. `make help` lists the targets. Sources are found by wildcard, and every *.mk file
# under src/, tests/, bench/ and docs/examples/ is included.

# What the library, the command and the tests need on Debian and Ubuntu.
PACKAGES := gcc libc6-dev libck-dev libspng-dev zlib1g-dev libcsv-dev libjansson-dev \
    libutf8proc-dev uthash-dev libcmocka-dev libenet-dev
INSTALL_MISSING := src/packaging/install-missing

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The other goals go to a second make, since this one may have started without a compiler.
LATER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(LATER_GOALS)
setup:
	@$(INSTALL_MISSING) $(PACKAGES)
	$(if $(LATER_GOALS),@$(MAKE) --no-print-directory $(LATER_GOALS))
$(LATER_GOALS): setup
	@:

else

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
MAKEFLAGS += --no-builtin-rules --no-print-directory

# The files under the folders $1 whose paths match the pattern $2.
find = $(sort $(foreach entry,$(wildcard $(addsuffix /*,$1)),\
    $(filter $2,$(entry)) $(call find,$(entry),$2)))

## Configurations, each with its own folder

# Tests run with assertions, so `make test` passes itself on to the checked configuration unless the
# user has named one.
ifeq ($(origin CONFIG),undefined)
    CONFIG := release
    CHECKED_MAKE = $(MAKE) CONFIG=checked
endif
CFLAGS ?= -O2 -g
BUILD := $(if $(filter release,$(CONFIG)),build,build/$(CONFIG))
OBJ := $(BUILD)/obj
SYSROOT := build/sysroot-arm64
SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all

ifeq ($(CONFIG),asan)
    CONFIG_FLAGS := $(SANITIZE) -fsanitize=address,undefined,float-cast-overflow
else ifeq ($(CONFIG),tsan)
    CONFIG_FLAGS := $(SANITIZE) -fsanitize=thread -DSL_SCHEDULE_FUZZ
else ifeq ($(CONFIG),schedfuzz)
    CONFIG_FLAGS := -DSL_SCHEDULE_FUZZ
else ifeq ($(CONFIG),clang)
    CC := clang
else ifeq ($(CONFIG),fuzz)
    CC := clang
    CONFIG_FLAGS := $(SANITIZE) -fsanitize=address,undefined,fuzzer-no-link
else ifeq ($(CONFIG),coverage)
    CONFIG_FLAGS := -O0 --coverage -fprofile-update=atomic
else ifeq ($(CONFIG),arm64)
    CC := aarch64-linux-gnu-gcc
    AR := aarch64-linux-gnu-ar
    CONFIG_FLAGS := -g0 -isystem $(SYSROOT)/include -L$(SYSROOT)/lib
else ifeq ($(filter release checked,$(CONFIG)),)
    $(error CONFIG must be release, checked, asan, tsan, schedfuzz, clang, fuzz, coverage or arm64)
endif
ifneq ($(CONFIG),release)
    CONFIG_FLAGS += -DSL_ASSERTIONS
endif

## Flags

MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
WARNINGS := -Wall -Wextra -Wconversion
INCLUDES := -Iinclude -Isrc -D_GNU_SOURCE -DSIGHTLINE_WARN_UNUSED_STATUS
AVX2_FLAGS := -mavx2 -mbmi -mbmi2 -mpopcnt

# Positions must fall in the same cells everywhere. The loose options are taken out as well as
# overridden, because at link time they make the whole process flush small numbers to zero.
strict = $(filter-out -ffast-math -funsafe-math-optimizations -fsingle-precision-constant,\
    $(patsubst -Ofast,-O3,$1))
STRICT_FLAGS := -std=c17 -fno-fast-math -fno-math-errno -ffp-contract=off \
    $(if $(filter x86_64,$(MACHINE)),-mfpmath=sse)

# Else a prefetch for writing is one for reading, and the write must fetch the line again from
# whichever core has it. Processors without the instruction ignore it.
TUNING_FLAGS := $(if $(filter x86_64,$(MACHINE)),-mprfchw)

ALL_CFLAGS = $(WARNINGS) $(TUNING_FLAGS) $(call strict,$(CFLAGS)) $(CONFIG_FLAGS) $(STRICT_FLAGS) \
    -fPIC -fvisibility=hidden -pthread
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) -Wl,--as-needed $(call strict,$(LDFLAGS))
LIB_LIBS := -lck -lm
CLI_LIBS := -lspng -lz -lcsv -ljansson -lutf8proc

# Starts a recipe with one short line. `make V=1` shows the whole command, and `make -s` nothing.
say = $(if $(V)$(SILENT),,@echo '  $1 $@';) mkdir -p $(@D);

## Sources

FOREIGN := $(if $(filter x86_64,$(MACHINE)),,%_avx2.c) $(if $(filter aarch64,$(MACHINE)),,%_neon.c)
sources = $(filter-out $(FOREIGN),$(call find,$1,%.c))
objects = $(patsubst %.c,$(OBJ)/%.o,$1)

CLI_SOURCES := $(call sources,src/cli)
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(call sources,src))
VIEW_SOURCES := $(call sources,src/view) src/base/status.c src/base/hash.c

VERSION := $(shell sed -n 's/.*define SIGHTLINE_VERSION "\(.*\)"/\1/p' include/sightline/common.h)
# Programs are compiled again for each minor version, so the soname holds the minor version too.
SOVERSION := $(basename $(VERSION))

STATIC := $(BUILD)/libsightline.a
SHARED := $(BUILD)/libsightline.so
VIEW_STATIC := $(BUILD)/libsightline-view.a
VIEW_SHARED := $(BUILD)/libsightline-view.so
COMMAND := $(BUILD)/sightline
# The command without its main, for tests, fuzzers and benchmarks.
CLI_ARCHIVE := $(OBJ)/libcli.a

## Targets

.PHONY: all lib demo stress clean help FORCE

all: lib $(COMMAND)

lib: $(STATIC) $(SHARED) $(VIEW_STATIC) $(VIEW_SHARED)

demo: $(COMMAND)
	$(COMMAND) demo

ifdef CHECKED_MAKE
.PHONY: test planted
test stress planted:
	+@$(CHECKED_MAKE) $@
else
stress: $(COMMAND)
	$(COMMAND) stress --threads 1,2,8,64 --seconds 1200
endif

clean:
	rm -rf build

help:
	@cat src/packaging/targets.txt

## Rules

# $(call need,HEADER,PACKAGE) is a prerequisite that names the package if the header is missing.
need = $(OBJ)/need/$2/$1.found
$(OBJ)/need/%.found:
	@mkdir -p $(@D)
	@command -v $(firstword $(CC)) >/dev/null || \
	    { echo 'The compiler $(CC) is missing. `make setup` installs gcc.' >&2; exit 1; }
	@header=$*; $(COMPILE) -E -include "$${header#*/}" -x c /dev/null >/dev/null 2>&1 || \
	    { echo "<$${header#*/}> is missing: install the package $${header%%/*}$(strip \
	    $(if $(filter $(PACKAGES),$(firstword $(subst /, ,$*))),$(OR_SETUP)))." >&2; exit 1; }
	@touch $@
OR_SETUP := , or run 'make setup'

$(call objects,$(filter-out $(VIEW_SOURCES),$(LIB_SOURCES))): | $(call need,ck_pr.h,libck-dev)
$(call objects,$(VIEW_SOURCES)): | $(call need,stdlib.h,libc6-dev)
$(call objects,$(CLI_SOURCES)): | $(call need,spng.h,libspng-dev) $(call need,csv.h,libcsv-dev) \
    $(call need,jansson.h,libjansson-dev) $(call need,uthash.h,uthash-dev) \
    $(call need,utf8proc.h,libutf8proc-dev)

# Rewritten only when the compiler or its flags change, which then rebuilds everything.
QUOTED_FLAGS := '$(subst ','\'',$(COMPILE) $(LDFLAGS))'
$(OBJ)/flags: FORCE
	@mkdir -p $(@D); echo $(QUOTED_FLAGS) | cmp -s - $@ || echo $(QUOTED_FLAGS) >$@

$(OBJ)/%_avx2.o: private FILE_FLAGS += $(AVX2_FLAGS)
$(OBJ)/%.o: %.c $(OBJ)/flags
	$(call say,CC) $(COMPILE) $(FILE_FLAGS) -MMD -MP -c $< -o $@

$(STATIC) $(SHARED).$(VERSION): $(call objects,$(LIB_SOURCES))
$(VIEW_STATIC) $(VIEW_SHARED).$(VERSION): $(call objects,$(VIEW_SOURCES))
$(CLI_ARCHIVE): $(call objects,$(filter-out src/cli/main.c,$(CLI_SOURCES)))

$(BUILD)/%.a:
	$(call say,AR) rm -f $@; $(AR) rcs $@ $^

$(SHARED).$(VERSION): private SHARED_LIBS := $(LIB_LIBS)
$(BUILD)/%.so.$(VERSION):
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$*.so.$(SOVERSION) $^ $(SHARED_LIBS) -o $@

$(SHARED) $(VIEW_SHARED): %: %.$(VERSION)
	@ln -sf $(<F) $@.$(SOVERSION); ln -sf $(<F) $@

$(COMMAND): $(call objects,$(CLI_SOURCES)) $(STATIC)
	$(call say,LINK) $(LINK) $^ $(CLI_LIBS) $(LIB_LIBS) $(LDLIBS) -o $@

include $(call find,src tests bench docs/examples,%.mk)
-include $(call find,$(OBJ)/src $(OBJ)/tests $(OBJ)/bench $(OBJ)/docs,%.d)

endif
