# This file builds the benchmarks. `make bench BENCH="fog --quick"` passes those arguments to
# build/sightline-bench.

BENCH_PROGRAM := $(BUILD)/sightline-bench
BENCH_OBJECTS := $(call objects,$(call sources,bench))

.PHONY: bench bench-programs setup-bench
bench: $(BENCH_PROGRAM)
	$(BENCH_PROGRAM) $(BENCH)

bench-programs: $(BENCH_PROGRAM)

setup-bench:
	@$(INSTALL_MISSING) libtcod-dev

# -fopenmp-simd needs no runtime: it makes `#pragma omp simd` vectorise a baseline's loop at -O2.
BENCH_FLAGS := -Ibench -fopenmp-simd
LINT_FLAGS += $(BENCH_FLAGS)
$(BENCH_OBJECTS): private FILE_FLAGS += $(BENCH_FLAGS)
$(BENCH_OBJECTS): | $(call need,libtcod/fov.h,libtcod-dev)

$(BENCH_PROGRAM): $(BENCH_OBJECTS) $(CLI_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $^ -ltcod $(CLI_LIBS) $(LIB_LIBS) $(LDLIBS) -o $@
