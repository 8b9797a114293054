# Faults made on purpose, to show that the checks can fail: `make planted`.

PLANTED := $(BUILD)/planted

# $(call must_report,COMMAND,TEXT): the command fails, and its output holds the text.
must_report = if $1 >$(PLANTED)/$(@F).log 2>&1 || ! grep -q '$2' $(PLANTED)/$(@F).log; then \
    cat $(PLANTED)/$(@F).log; echo 'NOT CAUGHT: $(@F)'; exit 1; fi; echo 'caught: $(@F)'

# $(call mutate,SED_SCRIPT) copies the first prerequisite with a fault in it. Its object, linked
# before the library, takes the place of the sound one.
mutate = mkdir -p $(@D); sed -E '$1' $< >$@; \
    ! cmp -s $< $@ || { echo '$< no longer has the line to plant a fault in.' >&2; exit 1; }

.PHONY: planted
ifndef CHECKED_MAKE
planted: caught/dropped-delta caught/dropped-delta-by-stress caught/lost-carry-by-stress
	@$(MAKE) CONFIG=tsan caught/race caught/plain-add caught/plain-flip
endif

$(PLANTED)/race: $(OBJ)/tests/checks/planted_race.o $(STATIC)
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) -o $@
caught/race: $(PLANTED)/race FORCE
	@$(call must_report,$<,data race .* in take_turns)

$(PLANTED)/plain_add.c: src/base/memory.c
	@$(call mutate,s/ck_pr_add_64\(&(memory->bytes_by_tag\[tag\]). total_size\)/\1 += total_size/)
$(PLANTED)/plain_add: $(PLANTED)/plain_add.c $(OBJ)/tests/base/test_memory.o $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/plain-add: $(PLANTED)/plain_add FORCE
	@$(call must_report,$<,data race .* in sl_allocate)

# The atomic add of the fog's counters, made plain.
$(PLANTED)/plain_flip.c: src/fog/coverage/atomic_count.c
	@$(call mutate,s/uint32_t before = ck_pr_load_32\(word\);/*word ^= bits; return *word ^ bits; &/)
$(PLANTED)/plain_flip: $(PLANTED)/plain_flip.c $(call objects,tests/fog/test_atomic_count.c tests/fog/reference_tile.c) \
    $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/plain-flip: $(PLANTED)/plain_flip FORCE
	@$(call must_report,$<,data race .* in flip)

$(PLANTED)/dropped_delta.c: src/fog/teams/actor_deltas.c
	@$(call mutate,s/own->hidden = .*;/& own->hidden_count -= own->hidden_count > 1;/)
$(PLANTED)/dropped_delta: $(PLANTED)/dropped_delta.c $(OBJ)/tests/world/test_games.o \
    $$(TEST_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ -lcmocka $(LIB_LIBS) -o $@
caught/dropped-delta: $(PLANTED)/dropped_delta FORCE
	@$(call must_report,$<,FAILED .* basic_games_match_the_reference)

# The command, with the fault of that name.
$(PLANTED)/sightline-%: $(PLANTED)/%.c $(call objects,$(CLI_SOURCES)) $(STATIC)
	$(call say,LINK) $(LINK) $(INCLUDES) $^ $(CLI_LIBS) $(LIB_LIBS) -o $@

# The scenario that stress writes must show the fault too: in the events that `run` gives.
caught/dropped-delta-by-stress: $(PLANTED)/sightline-dropped_delta $(COMMAND) FORCE
	@rm -f $<.scenario
	@$(call must_report,$< stress --games 1 --scenario $<.scenario,deltas do not add up)
	@$< run $<.scenario --events $<.csv && $(COMMAND) run $<.scenario --events $<.sound.csv
	@! cmp -s $<.csv $<.sound.csv || { echo 'The scenario does not repeat the fault.'; exit 1; }

# Only the shared counters lose it, so this also shows that stress reaches them.
$(PLANTED)/lost_carry.c: src/fog/coverage/atomic_count.c
	@$(call mutate,s/cells &= flip.*;/& cells \&= plane == 3 ? 0 : cells;/)
caught/lost-carry-by-stress: $(PLANTED)/sightline-lost_carry FORCE
	@$(call must_report,$< stress --threads 8 --seed 51 --games 1 --scenario $<.scenario,threads 8: )
