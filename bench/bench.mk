# This file builds the benchmarks. `make bench BENCH="fog --quick"` passes those arguments to
# build/sightline-bench.

BENCH_PROGRAM := $(BUILD)/sightline-bench
BENCH_OBJECTS := $(call objects,$(call sources,bench))
NANOFLANN_OBJECT := $(OBJ)/bench/baselines/nanoflann_targets.o

.PHONY: bench bench-programs setup-bench
bench: $(BENCH_PROGRAM)
	$(BENCH_PROGRAM) $(BENCH)

bench-programs: $(BENCH_PROGRAM)

setup-bench:
	@$(INSTALL_MISSING) libtcod-dev libnanoflann-dev g++

# -fopenmp-simd needs no runtime: it makes `#pragma omp simd` vectorise a baseline's loop at -O2.
BENCH_FLAGS := -Ibench -fopenmp-simd
LINT_FLAGS += $(BENCH_FLAGS)
$(BENCH_OBJECTS): private FILE_FLAGS += $(BENCH_FLAGS)
$(BENCH_OBJECTS): | $(call need,libtcod/fov.h,libtcod-dev)

# nanoflann is a C++ library, so its baseline is the one C++ file. It gets the library's flags.
$(NANOFLANN_OBJECT): bench/baselines/nanoflann_targets.cpp $(OBJ)/flags
	@echo '#include <nanoflann.hpp>' | $(CXX) -E -x c++ - >/dev/null 2>&1 || \
	    { echo "g++ or <nanoflann.hpp> is missing: run 'make setup-bench'." >&2; exit 1; }
	$(call say,CXX) $(CXX) $(INCLUDES) -Ibench $(CPPFLAGS) $(filter-out -std=%,$(ALL_CFLAGS)) \
	    -std=c++17 -MMD -MP -c $< -o $@

$(BENCH_PROGRAM): $(BENCH_OBJECTS) $(NANOFLANN_OBJECT) $(CLI_ARCHIVE) $(STATIC)
	$(call say,LINK) $(LINK) $^ -ltcod -lstdc++ $(CLI_LIBS) $(LIB_LIBS) $(LDLIBS) -o $@
