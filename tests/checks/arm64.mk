# `make setup-arm64`, then `make test CONFIG=arm64`: the library's tests under qemu-user.

.PHONY: setup-arm64
setup-arm64: $(SYSROOT)/lib/libck.so
	@$(INSTALL_MISSING) gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

$(SYSROOT)/lib/libck.so:
	tests/checks/unpack-arm64 $(SYSROOT) libck-dev libck0 libcmocka-dev libcmocka0

ifeq ($(CONFIG),arm64)
export TEST_RUNNER := qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(SYSROOT)/lib
# These start other programs, which would run outside the emulator.
override SKIP += tests/cli/ tests/docs/ enet occluders
endif
