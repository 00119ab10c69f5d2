# make [setup] [all | duckdb | demo | test | bench | install | uninstall | deb | dist | clean]
# tests/checks.mk has more checks.
#
# BUILD=DIR           where the outputs go
# PREFIX=DIR          where to install, under DESTDIR if that is given
# NVCC=               build without GPU support, as happens when there is no nvcc
# DUCKDB=DIR          where DuckDB's include and lib folders are, for Parquet; empty for none
# HDF5=               build without the HDF5 converter, as happens when pkg-config finds no hdf5
# SANITIZE=address    ASan and UBSan; or thread, for TSan
# WERROR=1            warnings are errors

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
CXXFLAGS ?= -O2 -g
NVCC ?= $(shell command -v nvcc)
CUDA_ARCH ?= all-major
CUDA_LIB ?= $(dir $(realpath $(shell command -v $(NVCC))))../lib64

# `make setup X` must finish installing before it starts on X, so there X is a make of its own.
ifneq ($(filter setup,$(MAKECMDGOALS)),)

.PHONY: $(MAKECMDGOALS) after-setup
setup:
	@scripts/setup $(filter-out setup,$(MAKECMDGOALS))
$(filter-out setup,$(MAKECMDGOALS)): after-setup
	@:
after-setup: setup
	@$(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(nproc)) \
		$(filter-out setup,$(MAKECMDGOALS))

else

sanitize_address := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Instrumented loops cannot be vectorised, which clang would warn of.
instrumented_clang := -Wno-pass-failed -Qunused-arguments
sanitize_fuzz := $(sanitize_address) -fsanitize=fuzzer -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
	$(instrumented_clang)
sanitize_coverage := -fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation \
	$(instrumented_clang)
sanitize_thread := -fsanitize=thread
common := -I. -MMD -MP -Wall -Wextra -Wconversion -Wshadow $(if $(WERROR),-Werror) \
	$(sanitize_$(SANITIZE))
c_dialect := -std=c11 -D_GNU_SOURCE -fopenmp -ffp-contract=off
cxx_dialect := -std=c++17 -Itests/cuda
avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
instructions = $(if $(filter %_avx2.c,$(1)),$(avx2))$(if $(filter %_avx512.c,$(1)),$(avx2) -mavx512f)
link := -fopenmp $(sanitize_$(SANITIZE)) -Wl,--as-needed $(LDFLAGS)
# GCC's OpenMP reads its settings as it is loaded, so lib/cli can choose them only if it is linked in.
openmp := $(if $(findstring gcc version,$(shell LC_ALL=C $(CC) -v 2>&1)), \
	$(wildcard $(shell $(CC) -print-file-name=libgomp.a)))
libraries := $(openmp) -lzstd -larchive -lexpat -lisal -llzma -lbz2 -lxxhash -lstemmer -lutf8proc -lm $(LDLIBS)

sources := $(filter-out kernels/no_cuda.c,$(wildcard lib/*/*.c formats/*.c formats/*/*.c formats/*/*/*.c lib/*/*/*.c kernels/*.c))
ifeq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
sources := $(filter-out %_avx2.c %_avx512.c,$(sources))
endif
kernels := $(wildcard kernels/*.cu)
names := $(basename $(notdir $(wildcard tools/*.c)))
tools := $(names:%=$(BUILD)/bin/%)
library := $(BUILD)/libadit.a

ifneq ($(NVCC),)
gpu := $(kernels:%=$(BUILD)/obj/%.o)
gpu_libraries := -L$(CUDA_LIB) -lcudart_static -ldl -lrt -lpthread
else
gpu := $(BUILD)/obj/kernels/no_cuda.o
endif

.PHONY: all demo clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(tools)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(c_dialect) $(common) $(call instructions,$<) $(call converter_includes,$<) \
		$(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/obj/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(NVCC) -I. -MMD -MP -O3 -std=c++17 -arch=$(CUDA_ARCH) --fmad=false \
		$(if $(WERROR),-Werror all-warnings) -Xcompiler -fno-exceptions,-fno-threadsafe-statics \
		-c -o $@ $<

$(library): $(sources:%.c=$(BUILD)/obj/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

# An archive, so that only the tools that have kernels carry the CUDA runtime.
$(BUILD)/libgpu$(if $(NVCC),,-none).a: $(gpu)
	$(RM) $(BUILD)/libgpu*.a
	$(AR) rcs $@ $^

archives := $(library) $(BUILD)/libgpu$(if $(NVCC),,-none).a

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(archives)
	@mkdir -p $(@D)
	$(CC) $(link) -o $@ $^ $(library) $(gpu_libraries) $(libraries)

demo: $(tools)
	@PATH="$(abspath $(BUILD))/bin:$$PATH" scripts/demo $(BUILD)/demo

clean:
	$(RM) -r $(BUILD)

include scripts/converters.mk scripts/package.mk tests/checks.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif
