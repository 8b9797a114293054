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
SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all

# The library uses only the inline functions of Concurrency Kit, whose headers depend on the
# processor and not on the system. A build for x86-64 or WebAssembly takes this machine's, and one
# for ARM takes those that `make setup-CONFIG` has unpacked.
CK_INCLUDE ?= /usr/include
USE_NATIVE_CK := -idirafter $(CK_INCLUDE)
use_unpacked_ck = -isystem build/ck-$1/include
ZIG ?= $(or $(wildcard build/zig/bin/zig),zig)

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
    CROSS := aarch64-linux-gnu
    CONFIG_FLAGS := -g0 $(call use_unpacked_ck,arm64)
else ifeq ($(CONFIG),arm32)
    CROSS := arm-linux-gnueabihf
    CONFIG_FLAGS := -g0 $(call use_unpacked_ck,armhf)
else ifeq ($(CONFIG),musl)
    CC := musl-gcc
    CONFIG_FLAGS := -g0 $(USE_NATIVE_CK)
else ifeq ($(CONFIG),windows)
    CROSS := x86_64-w64-mingw32
    CONFIG_FLAGS := $(USE_NATIVE_CK)
else ifeq ($(CONFIG),macos)
    CC := $(ZIG) cc -target aarch64-macos.11.0
    AR := $(ZIG) ar
    CONFIG_FLAGS := -g0 $(call use_unpacked_ck,arm64)
else ifeq ($(CONFIG),wasm)
    CC := clang --target=wasm32-wasi
    AR := $(shell clang -print-prog-name=llvm-ar)
    CONFIG_FLAGS := $(USE_NATIVE_CK)
else ifeq ($(filter release checked,$(CONFIG)),)
    $(error There is no CONFIG=$(CONFIG). `make help` lists the configurations)
endif
IS_CROSS_BUILD := $(filter arm64 arm32 musl windows macos wasm,$(CONFIG))
ifdef CROSS
    CC := $(CROSS)-gcc
    AR := $(CROSS)-ar
endif
# These configurations are for shipping, and all others are for testing.
ifeq ($(filter release windows macos wasm,$(CONFIG)),)
    CONFIG_FLAGS += -DSL_ASSERTIONS
endif

## Flags

TRIPLE := $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null))
MACHINE := $(patsubst arm64,aarch64,$(firstword $(TRIPLE)))
WARNINGS := -Wall -Wextra -Wconversion
INCLUDES := -Iinclude -Isrc -D_GNU_SOURCE -DSIGHTLINE_WARN_UNUSED_STATUS

include src/packaging/library.conf
strict = $(filter-out $(LOOSE_FLAGS),$(patsubst -Ofast,-O3,$1))
MACHINE_FLAGS := $(if $(filter x86_64,$(MACHINE)),$(X86_64_FLAGS))

# Each system has its own flags, and its own form of shared library.
ifneq ($(filter mingw32,$(TRIPLE)),)
    SYSTEM := windows
    SYSTEM_FLAGS := -pthread
    # MinGW's pthreads and runtime are linked in, so that only the system's DLLs are needed.
    SYSTEM_LDFLAGS := -static
    AVX2_FLAGS += $(MINGW_GCC_AVX2_FLAGS)
    shared_library = $(BUILD)/$1.dll
else ifneq ($(filter darwin% macos%,$(TRIPLE)),)
    SYSTEM := macos
    SYSTEM_FLAGS := -fPIC -pthread
    shared_library = $(BUILD)/lib$1.dylib
else ifneq ($(filter wasi%,$(TRIPLE)),)
    SYSTEM := wasi
else
    SYSTEM := linux
    SYSTEM_FLAGS := -fPIC -pthread
    SYSTEM_LDFLAGS := -Wl,--as-needed
    shared_library = $(BUILD)/lib$1.so
endif

ALL_CFLAGS = $(WARNINGS) $(call strict,$(CFLAGS)) $(CONFIG_FLAGS) $(STRICT_FLAGS) $(MACHINE_FLAGS) \
    -fvisibility=hidden $(SYSTEM_FLAGS)
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(SYSTEM_LDFLAGS) $(call strict,$(LDFLAGS))
LIB_LIBS := -lm
CLI_LIBS := -lspng -lz -lcsv -ljansson -lutf8proc

# Starts a recipe with one short line. `make V=1` shows the whole command, and `make -s` nothing.
say = $(if $(V)$(SILENT),,@echo '  $1 $@';) mkdir -p $(@D);

## Sources

FOREIGN := $(if $(filter x86_64,$(MACHINE)),,%_avx2.c) $(if $(filter aarch64,$(MACHINE)),,%_neon.c)
sources = $(filter-out $(FOREIGN),$(call find,$1,%.c))
objects = $(patsubst %.c,$(OBJ)/%.o,$1)

CLI_SOURCES := $(call sources,src/cli)
LIB_SOURCES := $(call sources,$(filter-out $(OTHER_FOLDERS:%=src/%),$(wildcard src/*)))
VIEW_SOURCES := $(filter $(foreach path,$(VIEW_PATHS),src/$(path) src/$(path)/%),$(LIB_SOURCES))

VERSION := $(shell sed -n 's/.*define SIGHTLINE_VERSION "\(.*\)"/\1/p' include/sightline/common.h)
# Programs are compiled again for each minor version, so the soname holds the minor version too.
SOVERSION := $(basename $(VERSION))

STATIC := $(BUILD)/libsightline.a
SHARED := $(call shared_library,sightline)
VIEW_STATIC := $(BUILD)/libsightline-view.a
VIEW_SHARED := $(call shared_library,sightline-view)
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
	    { echo 'The compiler $(CC) is missing. `make $(SETUP)` installs it.' >&2; exit 1; }
	@header=$*; $(COMPILE) -E -include "$${header#*/}" -x c /dev/null >/dev/null 2>&1 || \
	    { echo "<$${header#*/}> is missing: install the package $${header%%/*}$(strip \
	    $(if $(filter $(PACKAGES),$(firstword $(subst /, ,$*))),$(OR_SETUP)))." >&2; exit 1; }
	@touch $@
SETUP := setup$(if $(IS_CROSS_BUILD),-$(CONFIG))
OR_SETUP := , or run 'make $(SETUP)'

# The library's tests borrow these sources of the command, which need no other library.
PLAIN_CLI_SOURCES := src/cli/random_game/% src/cli/stress/digest.c

$(call objects,$(filter-out $(VIEW_SOURCES),$(LIB_SOURCES))): | $(call need,ck_pr.h,libck-dev)
$(call objects,$(VIEW_SOURCES)): | $(call need,stdlib.h,libc6-dev)
$(call objects,$(filter-out $(PLAIN_CLI_SOURCES),$(CLI_SOURCES))): | \
    $(call need,spng.h,libspng-dev) $(call need,csv.h,libcsv-dev) \
    $(call need,jansson.h,libjansson-dev) $(call need,uthash.h,uthash-dev) \
    $(call need,utf8proc.h,libutf8proc-dev)

# Rewritten only when the compiler or its flags change, which then rebuilds everything.
QUOTED_FLAGS := '$(subst ','\'',$(COMPILE) $(LDFLAGS))'
$(OBJ)/flags: FORCE
	@mkdir -p $(@D); echo $(QUOTED_FLAGS) | cmp -s - $@ || echo $(QUOTED_FLAGS) >$@

$(OBJ)/%_avx2.o: private FILE_FLAGS += $(AVX2_FLAGS)
$(OBJ)/%.o: %.c $(OBJ)/flags
	$(call say,CC) $(COMPILE) $(FILE_FLAGS) -MMD -MP -c $< -o $@

LIB_OBJECTS := $(call objects,$(LIB_SOURCES))
VIEW_OBJECTS := $(call objects,$(VIEW_SOURCES))
$(STATIC): $(LIB_OBJECTS)
$(VIEW_STATIC): $(VIEW_OBJECTS)
$(CLI_ARCHIVE): $(call objects,$(filter-out src/cli/main.c,$(CLI_SOURCES)))

$(BUILD)/%.a:
	$(call say,AR) rm -f $@; $(AR) rcs $@ $^ $(AFTER_ARCHIVING)

ifeq ($(SYSTEM),linux)

$(SHARED).$(VERSION): $(LIB_OBJECTS)
$(SHARED).$(VERSION): private SHARED_LIBS := $(LIB_LIBS)
$(VIEW_SHARED).$(VERSION): $(VIEW_OBJECTS)
$(BUILD)/%.so.$(VERSION):
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$*.so.$(SOVERSION) $^ $(SHARED_LIBS) -o $@

$(SHARED) $(VIEW_SHARED): %: %.$(VERSION)
	@ln -sf $(<F) $@.$(SOVERSION); ln -sf $(<F) $@

else ifeq ($(SYSTEM),windows)

# The objects name their exports in the section .drectve. An archive loses that section, or else
# every program that links the archive would export the library's functions too.
$(LIB_OBJECTS): private FILE_FLAGS += -DSIGHTLINE_BUILDING_DLL
AFTER_ARCHIVING = && $(shell $(CC) -print-prog-name=objcopy) --remove-section=.drectve $@

# gcc adds .exe to the name of a program, so a link gives it the name that make expects.
AFTER_LINKING = && ln -sf $(@F).exe $@

# Each DLL comes with an import library, and with the .def file from which MSVC makes its own.
$(SHARED): $(LIB_OBJECTS)
$(VIEW_SHARED): $(VIEW_OBJECTS)
$(BUILD)/%.dll:
	$(call say,LINK) $(LINK) -shared $^ -o $@ \
	    -Wl,--out-implib,$(BUILD)/lib$*.dll.a,--output-def,$(BUILD)/$*.def

else ifeq ($(SYSTEM),macos)

$(SHARED): $(LIB_OBJECTS)
$(VIEW_SHARED): $(VIEW_OBJECTS)
$(BUILD)/%.dylib:
	$(call say,LINK) $(LINK) -shared -Wl,-install_name,@rpath/$(@F) $^ -o $@

endif

$(COMMAND): $(call objects,$(CLI_SOURCES)) $(STATIC)
	$(call say,LINK) $(LINK) $^ $(CLI_LIBS) $(LIB_LIBS) $(LDLIBS) -o $@

include $(call find,src tests bench docs/examples,%.mk)
-include $(call find,$(OBJ)/src $(OBJ)/tests $(OBJ)/bench $(OBJ)/docs,%.d)

endif
