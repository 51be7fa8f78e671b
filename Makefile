# A thin front for CMake and scripts/. Each target installs what it is missing. Options for CMake go in
# CMAKE_FLAGS, and stay in force until `make clean`.
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

BUILD = cmake --build --preset release -j $(JOBS)

# dwell does not look under build/, where scripts/setup puts NVRTC on a machine that has none.
FETCHED_NVRTC = $(shell scripts/find-nvrtc | grep -m 1 /build/nvrtc/)
WITH_NVRTC = $(if $(DWELL_NVRTC),,$(if $(FETCHED_NVRTC),DWELL_NVRTC="$(FETCHED_NVRTC)"))

.PHONY: build all configure demo test tsan fuzz lint install package bench gpu-bundle clean
.NOTPARALLEL:

# The libraries and the command.
build: configure
	$(BUILD) --target dwell dwell_labview dwell_cli

all: configure
	$(BUILD)

configure: setup-build
	cmake --preset release $(CMAKE_FLAGS)

demo: setup-gpu build
	$(BUILD) --target make_clip
	$(WITH_NVRTC) scripts/demo

test: setup-test setup-python setup-gpu all
	$(WITH_NVRTC) ctest --preset release -j $(JOBS)

tsan: setup-test setup-gpu configure
	JOBS=$(JOBS) scripts/tsan

fuzz: setup-build setup-test setup-ffmpeg setup-fuzz
	JOBS=$(JOBS) scripts/fuzz

lint: setup-lint setup-dotnet setup-python configure
	scripts/lint

install: build
	cmake --install build/release --prefix "$(PREFIX)"

# The Linux archive and .deb, the Windows zip and the .nupkg, in build/packages.
package: setup-package setup-mingw setup-dotnet build
	scripts/package-linux
	scripts/package-windows
	scripts/package-dotnet

bench: setup-gpu setup-npp build
	JOBS=$(JOBS) $(WITH_NVRTC) scripts/bench

gpu-bundle: setup-bundle setup-npp setup-python all
	scripts/gpu-bundle

clean:
	rm -rf build

setup-%:
	@scripts/setup $*
