# Each tests/**/test_*.c is one cmocka program. It is linked with the other sources of its own
# folder, tests/support and tests/reference; under tests/cli, with the command's objects too.

TEST_SOURCES := $(call sources,tests)
TEST_MAINS := $(foreach source,$(TEST_SOURCES),$(if $(filter test_%,$(notdir $(source))),$(source)))
TEST_HELPERS := $(filter-out $(TEST_MAINS) tests/fuzz/fuzz_% tests/checks/%,$(TEST_SOURCES))
TEST_SUPPORT := $(filter tests/support/% tests/reference/%,$(TEST_HELPERS))
TEST_ARCHIVE := $(OBJ)/libtests.a
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_MAINS))

# The programs whose paths hold one of the words of T, less those that hold a word of SKIP.
holding = $(foreach program,$(TEST_PROGRAMS),\
    $(if $(strip $(foreach word,$1,$(findstring $(word),$(program:$(BUILD)/%=%)))),$(program)))
CHOSEN_TESTS := $(filter-out $(call holding,$(SKIP)),$(call holding,$(or $(T),tests)))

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
    $(call need,cmocka.h,libcmocka-dev)
$(TEST_ARCHIVE): $(call objects,$(TEST_SUPPORT))

CLI_TESTS := $(filter $(BUILD)/tests/cli/%,$(TEST_PROGRAMS))
$(CLI_TESTS): $(CLI_ARCHIVE) | $(COMMAND)
$(CLI_TESTS): private TEST_LIBS += $(CLI_LIBS)

neighbours = $(filter $(dir $1)%,$(filter-out $(TEST_SUPPORT),$(TEST_HELPERS)))
$(TEST_PROGRAMS): $(BUILD)/%: $(OBJ)/%.o $$(call objects,$$(call neighbours,$$*)) \
    $(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(filter %.o,$^) -Wl,--start-group $(filter %.a,$^) -Wl,--end-group \
	    $(TEST_LIBS) -lcmocka $(LIB_LIBS) $(LDLIBS) -o $@
