# The share of the library's lines that the tests run. It fails below COVERAGE_PERCENT.

COVERAGE_PERCENT := 95

.PHONY: coverage
coverage:
	@rm -f $(call find,build/coverage/obj,%.gcda)
	@$(MAKE) CONFIG=coverage test
	@gcov --stdout --relative-only $(LIB_SOURCES:%.c=build/coverage/obj/%.o) 2>/dev/null | \
	    awk -v wanted=$(COVERAGE_PERCENT) -v report=build/coverage/missed.txt \
	    -f tests/checks/coverage.awk
