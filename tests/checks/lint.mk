# Format, clang-tidy and compiler warnings, on everything or on the files and folders in FILES.
# Tests get the first two only.

FILES ?= include src tests bench docs/examples
LINT_FILES := $(filter %.c %.cpp %.h,$(FILES)) $(call find,$(FILES:/=),%.c %.cpp %.h)
LINT_SOURCES := $(filter %.c,$(LINT_FILES))
NATIVE_LINT_SOURCES := $(filter-out $(FOREIGN),$(LINT_SOURCES))

# A file that needs more, such as another library's include path, adds to LINT_FLAGS.
lint_flags = $(INCLUDES) -Itests -std=c17 $(WARNINGS) $(LINT_FLAGS) \
    $(if $(filter %_avx2.c,$1),$(filter -m%,$(AVX2_FLAGS)))

# In a cross-build the files are read as for its target, so with CONFIG=arm64 the NEON kernels are
# among them, and with CONFIG=windows the code for Windows.
ifneq ($(IS_CROSS_BUILD),)
LINT_CC := $(CC)
LINT_TARGET := --target=$(or $(CROSS),$(shell $(CC) -dumpmachine 2>/dev/null))
LINT_FLAGS += $(CONFIG_FLAGS) -isystem build/cmocka/include
else
LINT_CC := gcc
endif

.PHONY: format lint lint-format lint-tidy lint-warnings
format:
	@clang-format -i $(LINT_FILES)

lint: lint-format lint-warnings lint-tidy

lint-format:
	@clang-format --dry-run -Werror $(LINT_FILES)

lint-warnings: $(addprefix warnings/,$(filter-out tests/%,$(NATIVE_LINT_SOURCES)))
lint-warnings: $(addprefix warnings/,$(filter bench/%.cpp,$(LINT_FILES)))
warnings/%.cpp: FORCE
	@g++ $(INCLUDES) -Ibench -std=c++17 $(WARNINGS) -Werror -fsyntax-only $*.cpp
	@clang++ $(INCLUDES) -Ibench -std=c++17 $(WARNINGS) -Werror -fsyntax-only $*.cpp
warnings/%: FORCE
	@$(LINT_CC) $(call lint_flags,$*) -Werror -fsyntax-only $*
	@clang $(LINT_TARGET) $(call lint_flags,$*) -Werror -fsyntax-only $*

# How far the analyser follows each function. Its own default, 225000, takes three times as long.
ANALYZER_NODES ?= 75000
lint-tidy: $(addprefix tidy/,$(NATIVE_LINT_SOURCES))
tidy/%: FORCE
	@clang-tidy --quiet $* -- -DSL_ASSERTIONS $(LINT_TARGET) $(call lint_flags,$*) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)
