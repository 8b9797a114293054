# The example of a game's own line of sight: `make examples`. A test runs it.

examples: $(BUILD)/occluders
$(BUILD)/tests/matrix/test_occluders: | $(BUILD)/occluders

$(BUILD)/occluders: $(OBJ)/docs/examples/occluders.o $(STATIC)
	$(call say,LINK) $(LINK) $^ $(LIB_LIBS) $(LDLIBS) -o $@
