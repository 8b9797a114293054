# `make setup-arm64`, then `make test CONFIG=arm64`: the library's tests under qemu-user.

.PHONY: setup-arm64
setup-arm64: $(SYSROOT)/lib/libck.so
	@$(INSTALL_MISSING) gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

$(SYSROOT)/lib/libck.so:
	tests/checks/unpack-arm64 $(SYSROOT) libck-dev libck0 libcmocka-dev libcmocka0

ifeq ($(CONFIG),arm64)
export TEST_RUNNER := qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(SYSROOT)/lib
# These start other programs, which would run outside the emulator.
override SKIP += tests/cli/ tests/docs/ enet matrix_examples

# A copy of ck_md.h that declares x86's memory order must stop the build, and say why.
.PHONY: refuses-foreign-ck
test: refuses-foreign-ck
refuses-foreign-ck:
	@mkdir -p $(BUILD)/foreign-ck
	@sed s/CK_MD_RMO/CK_MD_TSO/ $(SYSROOT)/include/ck_md.h >$(BUILD)/foreign-ck/ck_md.h
	@$(COMPILE) -I$(BUILD)/foreign-ck -fsyntax-only src/jobs/job_group.c 2>&1 | \
	    grep -q 'error.*ck_md.h is for another processor' || \
	    { echo 'FAIL: the library compiles with the ck_md.h of x86.' >&2; exit 1; }
endif
