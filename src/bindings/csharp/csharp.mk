# The C# binding. docs/csharp.md describes it.
#   make setup-csharp      installs the .NET SDK and the compiler for Windows
#   make csharp-package    writes build/csharp/Sightline.VERSION.nupkg
#   make csharp-test       lints the C# sources, and tests the package; T= names test classes
#   make csharp-wine-test  runs part of the tests on .NET for Windows, after `make setup-windows`
#   make csharp-format     formats the C# sources in place

CSHARP_BUILD := build/csharp
CSHARP_PACKAGE := $(CSHARP_BUILD)/Sightline.$(VERSION).nupkg
CSHARP_LINUX := $(CSHARP_BUILD)/runtimes/linux-$(if $(filter aarch64,$(MACHINE)),arm64,x64)/native
CSHARP_WINDOWS := $(CSHARP_BUILD)/runtimes/win-x64/native

# The shell looks for the SDK, because make would miss one that an earlier goal has just installed.
LOCAL_DOTNET := $(abspath build/dotnet/lib/dotnet/dotnet)
DOTNET ?= $$(command -v '$(LOCAL_DOTNET)' || echo dotnet)
# With these settings the SDK reports nothing, looks for no updates, and leaves the user's home alone.
DOTNET_ENVIRONMENT := DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_HOME='$(abspath $(CSHARP_BUILD)/home)' \
    XDG_DATA_HOME='$(abspath $(CSHARP_BUILD)/home)'
HAS_DOTNET_SDK = $(DOTNET_ENVIRONMENT) "$(DOTNET)" --list-sdks 2>/dev/null | grep -q '^8\.'
WINDOWS_DOTNET := build/dotnet-windows/dotnet/dotnet.exe
RUN_CSHARP_TESTS = $(DOTNET_ENVIRONMENT) DOTNET="$(DOTNET)" CC='$(CC)' tests/bindings/csharp/run \
    $(CSHARP_PACKAGE) build/portable-game.jsonl

.PHONY: setup-csharp csharp-package csharp-test csharp-wine-test csharp-format

# Debian 12 has no .NET SDK.
setup-csharp:
	@$(INSTALL_MISSING) gcc libc6-dev libck-dev gcc-mingw-w64-x86-64-posix libssl3
	@$(HAS_DOTNET_SDK) || micromamba create -q -y -p $(abspath build/dotnet) -c conda-forge \
	    dotnet-sdk=8 || \
	    { echo 'Install the .NET 8 SDK, or micromamba, with which make can install it.' >&2; exit 1; }

csharp-package: | $(filter setup-csharp,$(MAKECMDGOALS))
	+@$(MAKE) CONFIG=windows lib
	+@$(MAKE) CONFIG=release $(CSHARP_PACKAGE)

$(CSHARP_PACKAGE): $(SHARED) $(VIEW_SHARED) FORCE
	@$(HAS_DOTNET_SDK) || \
	    { echo 'The .NET 8 SDK is missing. `make setup-csharp` installs it.' >&2; exit 1; }
	@rm -rf $@ $(CSHARP_BUILD)/runtimes; mkdir -p $(CSHARP_LINUX) $(CSHARP_WINDOWS)
	@cp $(SHARED) $(VIEW_SHARED) $(CSHARP_LINUX)
	@cp build/windows/sightline.dll build/windows/sightline-view.dll $(CSHARP_WINDOWS)
	@strip --strip-debug $(CSHARP_LINUX)/*
	@x86_64-w64-mingw32-strip --strip-debug $(CSHARP_WINDOWS)/*
	$(call say,PACK) $(DOTNET_ENVIRONMENT) "$(DOTNET)" pack src/bindings/csharp \
	    --disable-build-servers --verbosity quiet

csharp-test: csharp-package
	+@$(MAKE) CONFIG=release portable-script
	@$(RUN_CSHARP_TESTS) $(T)

# Under Wine 8, .NET 8 hangs on some exceptions even without Sightline. These tests throw none.
csharp-wine-test: csharp-package $(WINDOWS_DOTNET)
	+@$(MAKE) CONFIG=release portable-script
	+@$(MAKE) CONFIG=windows build/windows/wine/system.reg
	@WINDOWS_DOTNET=$(WINDOWS_DOTNET) WINEPREFIX='$(abspath build/windows/wine)' WINEDEBUG=-all \
	    $(RUN_CSHARP_TESTS) PortableGameTests DeltaTests QueryTests AllocationTests

$(WINDOWS_DOTNET):
	micromamba create -q -y -p $(abspath build/dotnet-windows) -c conda-forge --platform win-64 \
	    --no-deps dotnet-runtime=8

csharp-format:
	@for folder in src/bindings/csharp tests/bindings/csharp docs/examples/csharp; do \
	    $(DOTNET_ENVIRONMENT) "$(DOTNET)" format whitespace $$folder --folder || exit; done
