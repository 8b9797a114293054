# The tests of the documentation run the examples and the command.

$(BUILD)/tests/docs/test_docs: | $(EXAMPLES) $(COMMAND)
