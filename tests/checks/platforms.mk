# The tool chains and checks of the cross-builds. `make setup-NAME` installs what CONFIG=NAME needs,
# and `make test CONFIG=NAME` runs the library's tests there, under an emulator if need be.

## Tool chains

CMOCKA_SOURCE := build/cmocka/src/cmocka.c

.PHONY: $(addprefix setup-,arm64 arm32 musl windows macos wasm)
setup-arm64: build/ck-arm64 $(CMOCKA_SOURCE)
	@$(INSTALL_MISSING) gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

setup-arm32: build/ck-armhf $(CMOCKA_SOURCE)
	@$(INSTALL_MISSING) gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user

setup-musl: $(CMOCKA_SOURCE)
	@$(INSTALL_MISSING) libck-dev musl-tools

setup-windows: $(CMOCKA_SOURCE)
	@$(INSTALL_MISSING) libck-dev gcc-mingw-w64-x86-64-posix wine wine64 clang lld cmake git

setup-wasm: $(CMOCKA_SOURCE)
	@$(INSTALL_MISSING) libck-dev clang lld llvm wasi-libc libclang-rt-dev-wasm32
	@command -v node >/dev/null || $(INSTALL_MISSING) nodejs

# Debian 12 has no zig, which brings the headers of macOS and the list of its functions.
setup-macos: build/ck-arm64
	@$(INSTALL_MISSING) clang llvm
	@command -v $(ZIG) >/dev/null || micromamba create -q -y -p $(abspath build/zig) -c conda-forge \
	    zig=0.15 || { echo 'Install zig, or micromamba, with which make can install it.' >&2; exit 1; }

# The native ck headers would not do: they declare x86's memory order, and drop fences on ARM.
build/ck-arm64 build/ck-armhf: build/ck-%:
	tests/checks/unpack-packages $@ $* libck-dev

# Debian has no cmocka for Windows or musl, so every cross-build compiles its own.
$(CMOCKA_SOURCE):
	tests/checks/unpack-packages build/cmocka source cmocka

## Tests

ifneq ($(IS_CROSS_BUILD),)

CROSS_CMOCKA := $(OBJ)/cmocka.o
$(OBJ)/tests/%.o: private FILE_FLAGS += -isystem build/cmocka/include
$(CROSS_CMOCKA): $(CMOCKA_SOURCE) $(OBJ)/flags
	$(call say,CC) $(COMPILE) $(FILE_FLAGS) -w -Ibuild/cmocka/include -DHAVE_SIGNAL_H \
	    -DHAVE_INTTYPES_H -DHAVE_STRINGS_H -DHAVE_STRUCT_TIMESPEC -DHAVE_GCC_THREAD_LOCAL_STORAGE \
	    -c $< -o $@

# These need the command or the examples, which are built only for this machine.
override SKIP += tests/cli/ tests/docs/ enet matrix_examples

endif

ifneq ($(filter arm64 arm32,$(CONFIG)),)
export TEST_RUNNER := qemu-$(firstword $(subst -, ,$(CROSS))) -L /usr/$(CROSS)

# A copy of ck_md.h that declares x86's memory order must stop the build, and say why.
.PHONY: refuses-foreign-ck
test: refuses-foreign-ck
refuses-foreign-ck:
	@mkdir -p $(BUILD)/foreign-ck
	@sed s/CK_MD_RMO/CK_MD_TSO/ $(filter build/ck-%,$(CONFIG_FLAGS))/ck_md.h \
	    >$(BUILD)/foreign-ck/ck_md.h
	@$(COMPILE) -I$(BUILD)/foreign-ck -fsyntax-only src/jobs/job_group.c 2>&1 | \
	    grep -q 'error.*ck_md.h is for another processor' || \
	    { echo 'FAIL: the library compiles with the ck_md.h of x86.' >&2; exit 1; }
endif

ifneq ($(filter musl arm32,$(CONFIG)),)
# This tests the documented list of system calls, which is that of glibc on 64-bit processors.
override SKIP += test_system_calls
endif

ifeq ($(CONFIG),wasm)
export TEST_RUNNER := node --no-warnings tests/portable/run-wasi.mjs

# WASI has no threads, so these are tests that start none.
WASM_TESTS := test_intrinsics test_sight_rules test_footprint_bits test_edits \
    test_searches test_knowledge test_self_check test_senses test_footprints test_allies \
    test_edge_cases test_heights test_origin test_load_errors test_old_saves test_format test_ids \
    wire/test_errors test_restores test_leaks test_send_rates test_recording_errors
T ?= $(WASM_TESTS)

# cmocka needs signals and setjmp. With CMOCKA_TEST_ABORT it prints a failure before it would jump.
export CMOCKA_TEST_ABORT := 1
$(OBJ)/tests/%.o $(CROSS_CMOCKA): private FILE_FLAGS += -isystem tests/portable/wasi \
    -D_WASI_EMULATED_SIGNAL -D_UINTPTR_T_DEFINED
$(BUILD)/tests/%: private TEST_LIBS += -lwasi-emulated-signal -Wl,-z,stack-size=8388608
endif

ifeq ($(CONFIG),macos)
# The link of a whole program fails on a function that macOS lacks. These few it has, but they only
# return ENOSYS.
.PHONY: check-libraries
check-libraries: lib $(BUILD)/portable-game
	@$(shell clang -print-prog-name=llvm-nm) -u $(SHARED) >$(BUILD)/imports.txt
	@grep -qx _pthread_create $(BUILD)/imports.txt && \
	    ! grep -xE '_sem_(init|destroy|getvalue)' $(BUILD)/imports.txt || \
	    { echo 'FAIL: macOS does not implement a function that the library calls.' >&2; exit 1; }
	@echo 'The libraries and a program link for macOS.'
endif

ifeq ($(CONFIG),windows)
# Wine keeps its files in the build folder, and does not offer to download .NET or a browser.
export WINEPREFIX := $(abspath $(BUILD)/wine)
export WINEDEBUG := -all
export WINEDLLOVERRIDES := mscoree,mshtml,winemenubuilder.exe=
export TEST_RUNNER := wine

# These test what only Linux has: control groups, signals, system-call filters, /proc, and
# threads on a stack of the caller's.
override SKIP += test_cpu_quota test_workers test_system_calls test_process_state test_stack
# cmocka declares Microsoft's printf formats, but is compiled here with the standard ones.
$(OBJ)/tests/%.o: private FILE_FLAGS += -Wno-format

.PHONY: check-libraries
check-libraries: lib
	@tests/checks/windows-libraries
	@MAKEFLAGS= tests/checks/cmake-projects windows

test check-libraries $(BUILD)/portable-game.txt: | $(BUILD)/wine/system.reg
$(BUILD)/wine/system.reg:
	$(call say,WINE) wineboot --init >/dev/null 2>&1 && wineserver --wait
endif
