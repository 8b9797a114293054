# The reference runs on one thread and shares no memory with the library, so ThreadSanitizer would
# only slow it down.
$(OBJ)/tests/reference/%.o: private FILE_FLAGS += -fno-sanitize=thread
