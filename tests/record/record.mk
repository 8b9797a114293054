RECORD_TESTS := $(BUILD)/tests/record/test_replays $(BUILD)/tests/record/test_recording_errors
$(RECORD_TESTS): $(OBJ)/tests/save/golden_world.o $(OBJ)/src/cli/stress/digest.o
