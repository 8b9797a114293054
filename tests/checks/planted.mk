# `make planted` puts faults into copies of the sources, to show that the checks catch them.

PLANTED := $(BUILD)/planted

# $(call must_report,COMMAND,TEXT) requires that the command fails, and that it prints the text.
must_report = if $1 >$(PLANTED)/$(@F).log 2>&1 || ! grep -q '$2' $(PLANTED)/$(@F).log; then \
    cat $(PLANTED)/$(@F).log; echo 'NOT CAUGHT: $(@F)'; exit 1; fi; echo 'caught: $(@F)'

# $(call mutate,SED_SCRIPT) copies the first prerequisite with a fault in it. The copy is linked
# before the library, so it replaces the correct object.
mutate = mkdir -p $(@D); sed -E '$1' $< >$@; \
    ! cmp -s $< $@ || { echo '$< has no line to plant a fault in.' >&2; exit 1; }

.PHONY: planted
ifndef CHECKED_MAKE
planted: caught/dropped-delta caught/dropped-delta-by-stress caught/lost-carry-by-stress
	@$(MAKE) CONFIG=tsan caught/race caught/non-atomic-add caught/non-atomic-flip
endif

# ThreadSanitizer must see a race between two jobs of the pool.
$(PLANTED)/race: $(OBJ)/tests/checks/planted_race.o $(STATIC)
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) -o $@
caught/race: $(PLANTED)/race FORCE
	@$(call must_report,$<,data race .* in take_turns)

# This fault makes the atomic add of the memory statistics non-atomic.
$(PLANTED)/non_atomic_add.c: src/base/memory.c
	@$(call mutate,s/ck_pr_add_64\(&(memory->bytes_by_tag\[tag\]). total_size\)/\1 += total_size/)
$(PLANTED)/non_atomic_add: $(PLANTED)/non_atomic_add.c $(OBJ)/tests/base/test_memory.o \
    $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/non-atomic-add: $(PLANTED)/non_atomic_add FORCE
	@$(call must_report,$<,data race .* in allocate)

# This fault makes the compare-and-swap on the fog's counters non-atomic.
$(PLANTED)/non_atomic_flip.c: src/fog/coverage/atomic_count.c
	@$(call mutate,s/uint32_t before = ck_pr_load_32\(word\);/*word ^= bits; return *word ^ bits; &/)
$(PLANTED)/non_atomic_flip: $(PLANTED)/non_atomic_flip.c \
    $(call objects,tests/fog/test_atomic_count.c tests/fog/reference_tile.c) \
    $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/non-atomic-flip: $(PLANTED)/non_atomic_flip FORCE
	@$(call must_report,$<,data race .* in flip)

# This fault drops the last entry from a team's list of hidden actors.
$(PLANTED)/dropped_delta.c: src/fog/teams/actor_deltas.c
	@$(call mutate,s/own->hidden = .*;/& own->hidden_count -= own->hidden_count > 1;/)
$(PLANTED)/dropped_delta: $(PLANTED)/dropped_delta.c $(OBJ)/tests/world/test_games.o \
    $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/dropped-delta: $(PLANTED)/dropped_delta FORCE
	@$(call must_report,$<,FAILED .* basic_games_match_the_reference)

# This rule builds the command with the fault of that name.
$(PLANTED)/sightline-%: $(PLANTED)/%.c $(call objects,$(CLI_SOURCES)) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ $(CLI_LIBS) $(LIB_LIBS) -o $@

# The scenario that stress writes must reproduce the fault in the events that `run` gives.
caught/dropped-delta-by-stress: $(PLANTED)/sightline-dropped_delta $(COMMAND) FORCE
	@rm -f $<.scenario
	@$(call must_report,$< stress --games 1 --scenario $<.scenario,deltas do not add up)
	@$< run $<.scenario --events $<.csv && $(COMMAND) run $<.scenario --events $<.correct.csv
	@! cmp -s $<.csv $<.correct.csv || { echo 'The scenario does not repeat the fault.'; exit 1; }

# This fault loses a carry only in the atomic counters, so it also shows that stress reaches them.
$(PLANTED)/lost_carry.c: src/fog/coverage/atomic_count.c
	@$(call mutate,s/cells &= flip.*;/& cells \&= plane == 3 ? 0 : cells;/)
caught/lost-carry-by-stress: $(PLANTED)/sightline-lost_carry FORCE
	@$(call must_report,$< stress --threads 8 --seed 51 --games 1 --scenario $<.scenario,threads 8: )
