# Each tests/**/test_*.c is one cmocka program. It is linked with the other sources of its own
# folder, with tests/support and tests/reference, and with the random game generator. A program
# under tests/cli is also linked with the rest of the command.

TEST_SOURCES := $(filter-out tests/portable/%,$(call sources,tests))
TEST_MAINS := $(foreach source,$(TEST_SOURCES),$(if $(filter test_%,$(notdir $(source))),$(source)))
TEST_HELPERS := $(filter-out $(TEST_MAINS) tests/fuzz/fuzz_% tests/checks/%,$(TEST_SOURCES))
TEST_SUPPORT := $(filter tests/support/% tests/reference/%,$(TEST_HELPERS))
TEST_ARCHIVE := $(OBJ)/libtests.a
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_MAINS))

# A program is run if its path contains a word of T and no word of SKIP.
programs_matching = $(foreach program,$(TEST_PROGRAMS),\
    $(if $(strip $(foreach word,$1,$(findstring $(word),$(program:$(BUILD)/%=%)))),$(program)))
CHOSEN_TESTS := $(filter-out $(call programs_matching,$(SKIP)),$(call programs_matching,$(or $(T),tests)))

export SIGHTLINE := $(abspath $(COMMAND))
export SIGHTLINE_DATA ?= ../shared/data

.PHONY: test test-programs
test-programs: $(CHOSEN_TESTS)
ifndef CHECKED_MAKE
test: test-programs
	@tests/run $(CHOSEN_TESTS)
endif

$(OBJ)/tests/%.o: private FILE_FLAGS += -Itests
$(call objects,$(TEST_SOURCES)): | $(call need,stdint.h,libc6-dev) \
    $(if $(IS_CROSS_BUILD),$(CMOCKA_SOURCE),$(call need,cmocka.h,libcmocka-dev))
$(TEST_ARCHIVE): $(call objects,$(TEST_SUPPORT) $(call sources,src/cli/random_game))

CLI_TESTS := $(filter $(BUILD)/tests/cli/%,$(TEST_PROGRAMS))
$(CLI_TESTS): $(CLI_ARCHIVE) | $(COMMAND)
$(CLI_TESTS): private TEST_LIBS += $(CLI_LIBS)

# The archives refer to each other. The linker for WebAssembly needs no flag for that, and has none.
link_group = $(if $(filter wasi,$(SYSTEM)),$1,-Xlinker --start-group $1 -Xlinker --end-group)

# $(call neighbours,PATH) gives the helper sources in the same folder as PATH.
neighbours = $(filter $(dir $1)%,$(filter-out $(TEST_SUPPORT),$(TEST_HELPERS)))
$(TEST_PROGRAMS): $(BUILD)/%: $(OBJ)/%.o $$(call objects,$$(call neighbours,$$*)) \
    $(TEST_ARCHIVE) $(STATIC) $(CROSS_CMOCKA)
	$(call say,LINK) $(LINK) $(filter %.o,$^) $(call link_group,$(filter %.a,$^)) \
	    $(TEST_LIBS) $(if $(CROSS_CMOCKA),,-lcmocka) $(LIB_LIBS) $(LDLIBS) -o $@ $(AFTER_LINKING)
