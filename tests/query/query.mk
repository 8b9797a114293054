# The tests of queries set up their worlds with the helpers of tests/world.
$(patsubst %.c,$(BUILD)/%,$(wildcard tests/query/test_*.c)): $(call objects,tests/world/helpers.c)
