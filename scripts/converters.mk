# The converters: programs that link a large library, so that the tools need not. Each is built
# from converters/NAME where its library is found, and the tools look for it in ../libexec/adit.

PKG_CONFIG ?= pkg-config
ifeq ($(origin HDF5),undefined)
HDF5 := $(shell $(PKG_CONFIG) --exists hdf5 2> /dev/null && echo hdf5)
endif
DUCKDB ?= $(patsubst %/include/duckdb.h,%,$(firstword $(wildcard \
	$(addsuffix /include/duckdb.h,build/duckdb $(CONDA_PREFIX) /usr/local /usr))))

converter_folder := $(BUILD)/libexec/adit
converter_names := $(notdir $(wildcard converters/*))
converters_found := $(filter $(if $(HDF5),hdf5) $(if $(DUCKDB),parquet),$(converter_names))
converters := $(converters_found:%=$(converter_folder)/adit-%)

hdf5_includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(HDF5)))
hdf5_libraries = $(shell $(PKG_CONFIG) --libs $(HDF5))

# No system is sure to have DuckDB, so it lies beside its converter, wherever that is installed.
# So do the libraries that came with it, which may be newer than the system's.
duckdb_names := $(if $(DUCKDB),libduckdb.so $(shell ldd $(DUCKDB)/lib/libduckdb.so | \
	awk 'index($$3, "$(DUCKDB)/lib/./") { print $$1 }'))
duckdb_files := $(duckdb_names:%=$(converter_folder)/%)
parquet_includes = -isystem $(DUCKDB)/include
parquet_libraries = -L$(converter_folder) -lduckdb -Wl,-rpath,'$$ORIGIN'

# The flags that a source file needs for its converter's library.
converter_includes = $($(patsubst converters/%/,%,$(dir $(1)))_includes)

all install test test-real test-covered bench: $(converters)

$(foreach name,$(converters_found),$(eval $(converter_folder)/adit-$(name): \
	$(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard converters/$(name)/*.c))))

$(converters): $(converter_folder)/adit-%: $(archives)
	@mkdir -p $(@D)
	$(CC) $(link) -o $@ $(filter %.o,$^) $(archives) $(library) $($*_libraries) $(gpu_libraries) \
		$(libraries)

$(filter %parquet,$(converters)): $(duckdb_files)

$(duckdb_files): $(converter_folder)/%: $(DUCKDB)/lib/%
	@mkdir -p $(@D)
	ln -sf $(realpath $<) $@

.PHONY: duckdb

duckdb:
	@scripts/duckdb build/duckdb
