# The targets that check the product: test, test-real, test-slurm, test-aarch64, coverage, fuzz,
# lint, bench and gpu-bundle.

ADIT_DATA ?= ../shared/data
TESTS ?= tests tests/gpu

units := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
gpu_units := $(basename $(notdir $(wildcard tests/gpu/*.c)))
gpu_tools := arm-bso bibit-gen bibit-grow moga-cluster msr-score
stand_in := $(patsubst %,$(BUILD)/obj/%.o,$(wildcard tests/cuda/*.cc))
emulated := $(kernels:%=$(BUILD)/obj/%.emulated.o) $(stand_in)
emulated_programs := $(addprefix $(BUILD)/stand-in/,$(gpu_tools) $(gpu_units))
test_programs := $(units) $(emulated_programs) \
	$(addprefix $(BUILD)/tests/,craft distort starve.so cuda/faults $(if $(HDF5),hdf5_write))
bats := ADIT_BUILD="$(abspath $(BUILD))" ADIT_SANITIZE=$(SANITIZE) ADIT_NVCC="$(NVCC)" \
	ADIT_DUCKDB="$(DUCKDB)" ADIT_HDF5="$(HDF5)" ADIT_DATA="$(abspath $(ADIT_DATA))" tests/run

.PHONY: test test-real test-slurm test-aarch64 test-emulated coverage test-covered fuzz lint bench \
	gpu-bundle

test: $(tools) $(test_programs)
	@$(bats) $(TESTS)

test-real: $(tools)
	@$(bats) tests/real

test-slurm: $(tools)
	@$(bats) tests/slurm

bench: $(tools) $(BUILD)/tests/bench/msr_plain \
	$(if $(filter %_avx2.c,$(sources)),$(BUILD)/tests/bench/floors_avx2)
	@ADIT_BUILD="$(abspath $(BUILD))" ADIT_DATA="$(abspath $(ADIT_DATA))" tests/bench/run $(BENCH)

gpu-bundle: $(tools) $(gpu_units:%=$(BUILD)/tests/gpu/%)
	$(if $(NVCC),,$(error the bundle needs nvcc))
	tests/gpu/pack $(BUILD)/gpu-bundle.tar.gz $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(archives)
	@mkdir -p $(@D)
	$(CC) $(link) -o $@ $^ $(library) $(gpu_libraries) $(libraries)

$(BUILD)/obj/tests/hdf5_write.o tidy/tests/hdf5_write.c: converter_includes = $(hdf5_includes)
$(BUILD)/tests/hdf5_write: private libraries += $(hdf5_libraries)

$(BUILD)/tests/starve.so: tests/starve.c
	@mkdir -p $(@D)
	$(CC) $(c_dialect) $(filter -W%,$(common)) $(CFLAGS) -shared -fPIC -o $@ $<

# The stand-in lets the C++ compiler build the .cu files, and runs their kernels on the CPU.
$(BUILD)/obj/%.emulated.o: %
	@mkdir -p $(@D)
	$(CXX) $(cxx_dialect) $(common) $(CXXFLAGS) -x c++ -c -o $@ $<

$(BUILD)/obj/%.cc.o: %.cc
	@mkdir -p $(@D)
	$(CXX) $(cxx_dialect) $(common) $(CXXFLAGS) -c -o $@ $<

$(gpu_tools:%=$(BUILD)/stand-in/%): $(BUILD)/stand-in/%: $(BUILD)/obj/tools/%.o
$(gpu_units:%=$(BUILD)/stand-in/%): $(BUILD)/stand-in/%: $(BUILD)/obj/tests/gpu/%.o
$(BUILD)/tests/cuda/faults: $(BUILD)/obj/tests/cuda/faults.cu.emulated.o $(stand_in)
$(emulated_programs): $(emulated) $(library)
$(emulated_programs) $(BUILD)/tests/cuda/faults:
	@mkdir -p $(@D)
	$(CXX) $(link) -pthread -o $@ $(filter %.o,$^) $(filter %.a,$^) $(libraries)

code = $(shell find tools converters lib formats kernels tests $(patsubst %,-name '*.%' -o,$(1)) -false)
tidy_c := $(addprefix tidy/,$(filter-out converters/%,$(call code,c)) \
	$(wildcard $(converters_found:%=converters/%/*.c)))
tidy_cxx := $(addprefix tidy/,$(call code,cc cu))
scripts = $(shell grep -rlE '^.!.*(sh|bats)$$' .ci pipelines scripts tests) $(call code,bash) \
	$(wildcard pipelines/*.bash scripts/*.bash)

# How far clang-tidy's analyzer follows the paths through each function. Its own default, 225000,
# takes seven times as long.
ANALYZER_NODES ?= 20000
tidy_flags := -I. -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

.PHONY: lint-quick $(tidy_c) $(tidy_cxx)

lint: lint-quick $(tidy_c) $(tidy_cxx)

lint-quick:
	@clang-format --dry-run -Werror $(call code,c h cc cu cuh)
	@tests/includes
	@shellcheck -x $(scripts)
	@mandoc -Tlint man/*
	@flake8 --max-line-length 100 $(call code,py)
	@mypy --strict --cache-dir $(BUILD)/mypy --no-error-summary $(call code,py)

$(tidy_c): tidy/%:
	@clang-tidy --quiet $* -- $(tidy_flags) $(c_dialect) $(call instructions,$*) \
		$(call converter_includes,$*)

$(tidy_cxx): tidy/%:
	@clang-tidy --quiet $* -- $(tidy_flags) -x c++ $(cxx_dialect)

# libFuzzer comes with clang, so this is a build of its own.
fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang SANITIZE=fuzz NVCC= CFLAGS='-O1 -g' \
		$(BUILD)/fuzz/tests/fuzz/targets
	@ADIT_BUILD="$(abspath $(BUILD))" tests/fuzz/run $(FUZZ)

# With clang, whose counters survive _exit and signals. So this also tests a build by clang.
coverage:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=clang CXX=clang++ SANITIZE=coverage NVCC= \
		CFLAGS=-O2 CXXFLAGS=-O2 test-covered

test-covered: $(tools) $(test_programs)
	@$(RM) -r $(BUILD)/runs
	@LLVM_PROFILE_FILE="$(abspath $(BUILD))/runs/%c%m.profraw" $(bats) $(TESTS)
	@tests/coverage $(BUILD)/runs $(tools) $(converters) $(units) $(emulated_programs)

sysroot := $(abspath $(BUILD))/aarch64/root

$(sysroot)/unpacked: scripts/sysroot scripts/setup
	@scripts/sysroot arm64 $(@D) && touch $@

test-aarch64: $(tools) $(sysroot)/unpacked
	@QEMU_LD_PREFIX=$(sysroot) ADIT_NATIVE="$(abspath $(BUILD))" $(MAKE) --no-print-directory \
		BUILD=$(BUILD)/aarch64 CC='aarch64-linux-gnu-gcc --sysroot=$(sysroot)' NVCC= HDF5= DUCKDB= \
		test-emulated

test-emulated: $(tools) $(units)
	@ADIT_EMULATOR=qemu-aarch64 $(bats) tests/unit.bats tests/portable.bats
