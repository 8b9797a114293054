# The game that must give the same results everywhere; see portable_game.c.
#   make portable-script             writes build/portable-game.jsonl, for the tests of bindings
#   make same-game CONFIG=windows    holds that build's digests equal to those of the release build

PORTABLE_GAME := $(BUILD)/portable-game
PORTABLE_OBJECTS := $(call objects,$(call sources,tests/portable src/cli/random_game))

# On Windows the game runs through the DLL, which does not export the threads that it borrows.
$(PORTABLE_GAME): $(PORTABLE_OBJECTS) \
    $(if $(filter windows,$(SYSTEM)),$(OBJ)/src/platform/thread.o $(SHARED),$(STATIC))
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) -o $@ $(AFTER_LINKING)

# Windows ends lines with a carriage return too.
$(PORTABLE_GAME).txt: $(PORTABLE_GAME)
	$(call say,RUN) $(TEST_RUNNER) $< >$@.raw && tr -d '\r' <$@.raw >$@ && test -s $@

$(PORTABLE_GAME).jsonl: $(PORTABLE_GAME)
	$(call say,RUN) $(TEST_RUNNER) $< script >$@

.PHONY: portable-script same-game
portable-script: $(PORTABLE_GAME).jsonl

same-game: $(PORTABLE_GAME).txt
ifeq ($(CONFIG),release)
	$(error same-game compares another configuration with this one: name it with CONFIG=)
endif
	+@$(MAKE) CONFIG=release TEST_RUNNER= build/portable-game.txt
	@diff build/portable-game.txt $< >$<.diff || \
	    { echo 'FAIL: the game differs in $(CONFIG):'; head -n 4 $<.diff; exit 1; } >&2
	@echo "The $$(wc -l <$<) frames of the game are the same in $(CONFIG) as in release."
