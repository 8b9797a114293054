# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target, linked with the library, the command's objects
# and the other sources here. It starts from the files in tests/fuzz/seeds/NAME, if there are any,
# and knows the words in tests/fuzz/words/NAME.dict.
# What it learns is kept in build/fuzz/corpus/NAME, and an input that fails in build/fuzz/found.

FUZZ_SECONDS ?= 60
FUZZ_OPTIONS ?= -max_total_time=$(FUZZ_SECONDS)
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))

.PHONY: fuzz setup-fuzz
setup-fuzz:
	@$(INSTALL_MISSING) clang libclang-rt-dev

ifneq ($(CONFIG),fuzz)
fuzz:
	@$(MAKE) CONFIG=fuzz fuzz
else
fuzz: $(addprefix fuzz/,$(FUZZ_NAMES))
	@test -n '$^' || { echo 'There is no fuzz target.' >&2; exit 1; }

$(FUZZ_NAMES:%=$(BUILD)/fuzz_%): $(BUILD)/%: $(OBJ)/tests/fuzz/%.o \
    $$(call objects,$$(call neighbours,tests/fuzz/)) $(CLI_ARCHIVE) $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $(filter %.o,$^) $(filter %.a,$^) \
	    $(CLI_LIBS) -lcmocka $(LIB_LIBS) -o $@

fuzz/%: $(BUILD)/fuzz_% FORCE
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/found
	@$< -timeout=25 -close_fd_mask=3 -artifact_prefix=$(BUILD)/found/$*- $(FUZZ_OPTIONS) \
	    $(addprefix -dict=,$(wildcard tests/fuzz/words/$*.dict)) \
	    $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) >$<.log 2>&1 || \
	    { tail -n 60 $<.log; exit 1; }
	@echo "ok   $<: $$(tail -n 1 $<.log)"
endif
