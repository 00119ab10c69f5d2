# The job of biclusters.sh in shards, once for each minimum number of columns.
#
#     make -f sweep.mk -j 8 MATRIX=GDS507.soft.gz BINARIZE='--name IDENTIFIER' MIN_COLS='6 7 8'
#
# Leaves sweep/cols-N.adit and the report sweep/cols-N.html for each, and sweep/summary.tsv, which
# compares them. A second run makes only what a changed matrix or setting affects.

MATRIX ?= $(error say MATRIX=FILE)
BINARIZE ?=
MIN_ROWS ?= 10
MIN_COLS ?= 6 8 10
POOL ?= 10000
TOP ?= 10
SHARDS ?= 8

# make shares out the cores, so each tool takes one. Bound threads would all take the first.
THREADS ?= 1
export OMP_NUM_THREADS := $(THREADS)
export OMP_PROC_BIND := false

# Through the environment, these reach the shell whatever blanks and quotes they hold.
export MATRIX BINARIZE

SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all always

results := $(MIN_COLS:%=sweep/cols-%.adit)
shards := $(shell seq $(SHARDS))

all: sweep/summary.tsv $(results:.adit=.html)

# make sees only the dates of files. So each step's settings are kept in a file, which is written
# only when they differ. The matrix counts by its content: another one may well be older.
bits_settings = binarize --version; echo "$$BINARIZE"; sha256sum < "$$MATRIX"
shard_settings = bibit-gen --version; msr-score --version; echo $(MIN_ROWS) $(POOL) $(SHARDS)
merge_settings = echo $(TOP)
summary_settings = echo $(MIN_COLS)

sweep/%.settings: always
	@mkdir -p $(@D)
	@{ $($*_settings); } > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# With -o a file appears only when it is whole, even if make itself is killed.
sweep/bits.adit: sweep/bits.settings
	binarize --drop-flat $(BINARIZE) -o $@ -- "$$MATRIX"

# The stem is COLUMNS/SHARD.
sweep/shards/%.adit: sweep/bits.adit sweep/shard.settings
	@mkdir -p $(@D)
	bibit-gen --shard $(*F)/$(SHARDS) --min-rows $(MIN_ROWS) --min-cols $(*D) $< | \
		msr-score --normalize --top $(POOL) -o $@

# Overlap can be judged only on the whole.
sweep/cols-%.adit: $(foreach i,$(shards),sweep/shards/%/$(i).adit) sweep/merge.settings
	adit-merge $(filter %.adit,$^) | topn -n $(TOP) --max-overlap 0.25 -o $@

sweep/%.html: sweep/%.adit
	adit-plot --format html $< -o $@

sweep/summary.tsv: $(results) sweep/summary.settings
	@printf 'min_cols\tid\tn_rows\tn_cols\tmsr\n' > $@.new
	@for n in $(MIN_COLS); do \
		adit-print --no-header --columns id,n_rows,n_cols,msr sweep/cols-$$n.adit | sed "s/^/$$n\t/"; \
	done >> $@.new
	@mv $@.new $@
