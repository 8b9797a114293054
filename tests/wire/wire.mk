$(BUILD)/fuzz_packet: $(OBJ)/tests/wire/packets.o
$(BUILD)/tests/wire/test_restores: $(OBJ)/tests/save/golden_world.o
