# `make examples` builds each of these programs from one source file. The tests run them.

SERVER_EXAMPLES := $(addprefix $(BUILD)/,minimal occluders targets tutorial-deltas tutorial-server zone)
EXAMPLES := $(SERVER_EXAMPLES) $(BUILD)/tutorial-client

examples: $(EXAMPLES)
$(BUILD)/tests/matrix/test_matrix_examples: | $(BUILD)/occluders $(BUILD)/zone

$(BUILD)/minimal: $(OBJ)/docs/examples/minimal/minimal.o
$(BUILD)/occluders: $(OBJ)/docs/examples/occluders.o
$(BUILD)/targets: $(OBJ)/docs/examples/targets.o
$(BUILD)/tutorial-deltas: $(OBJ)/docs/examples/tutorial/deltas.o
$(BUILD)/tutorial-server: $(OBJ)/docs/examples/tutorial/server.o
$(BUILD)/zone: $(OBJ)/docs/examples/zone.o

$(SERVER_EXAMPLES): $(STATIC)
	$(call say,LINK) $(LINK) $(filter %.o,$^) $(STATIC) $(LIB_LIBS) $(LDLIBS) -o $@

$(BUILD)/tutorial-client: $(OBJ)/docs/examples/tutorial/client.o $(VIEW_STATIC)
	$(call say,LINK) $(LINK) $^ $(LDLIBS) -o $@
