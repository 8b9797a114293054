# The reference runs on one thread and reads nothing of the library's, so ThreadSanitizer would
# only slow it down.
$(OBJ)/tests/reference/%.o: private FILE_FLAGS += -fno-sanitize=thread
