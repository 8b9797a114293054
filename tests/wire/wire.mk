$(BUILD)/fuzz_packet: $(OBJ)/tests/wire/packets.o
$(BUILD)/tests/wire/test_enet: | $(BUILD)/enet-server $(BUILD)/enet-client $(COMMAND)
$(BUILD)/tests/wire/test_restores: $(OBJ)/tests/save/golden_world.o
