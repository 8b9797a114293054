# The example of a game's own line of sight: `make examples`. The tests build it too.

examples: $(BUILD)/occluders
$(BUILD)/tests/matrix/test_calls: | $(BUILD)/occluders

$(BUILD)/occluders: $(OBJ)/docs/examples/occluders.o $(STATIC)
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) $(LDLIBS) -o $@
