# The targets that deliver the product: install, uninstall, deb and dist.

version := $(shell sed -n 's/.*define ADIT_VERSION "\(.*\)"/\1/p' lib/cli/cli.h)
pages := $(notdir $(wildcard man/*.[157]))
documents := README.md CHANGELOG.md LICENSE $(wildcard docs/*)
workflows := $(wildcard pipelines/*)

# The shell does not expand a ~ within quotes, so $(call expand_home,PATH) does.
expand_home = $(if $(filter ~ ~/%,$(firstword $1)),$(subst <start>~,$(HOME),<start>$1),$(if \
	$(filter ~%,$(firstword $1)),$(error cannot expand the ~ in '$1'; give the full path),$1))
install_root = $(call expand_home,$(DESTDIR))$(call expand_home,$(PREFIX))

# These stand in double quotes wherever they are used, as a prefix may hold blanks.
bin_folder = $(install_root)/bin
libexec_folder = $(install_root)/libexec/adit
man_folder = $(install_root)/share/man
doc_folder = $(install_root)/share/doc/adit
data_folder = $(install_root)/share/adit
completion_folder = $(install_root)/share/bash-completion/completions

# Packages are dated by the last commit, so that they can be made again bit for bit. A tarball's
# files keep that date.
SOURCE_DATE_EPOCH ?= $(shell $(if $(wildcard .git),git log -1 --format=%ct,stat -c %Y Makefile))
list_sources := $(if $(wildcard .git),git ls-files -z, \
	find . -path ./build -prune -o -path './$(BUILD)' -prune -o -type f -printf '%P\0')

.PHONY: install uninstall deb dist

install: $(tools)
	install -D -m 755 -t "$(bin_folder)" $(tools)
	$(if $(converters),install -D -m 755 -t "$(libexec_folder)" $(converters) $(duckdb_files))
	for section in 1 5 7; do \
		install -D -m 644 -t "$(man_folder)/man$$section" man/*.$$section || exit; \
	done
	install -D -m 644 -t "$(doc_folder)" $(filter-out docs/%,$(documents))
	install -D -m 644 -t "$(doc_folder)/docs" $(filter docs/%,$(documents))
	install -D -m 755 -t "$(data_folder)/pipelines" $(filter %.sh,$(workflows))
	install -D -m 644 -t "$(data_folder)/pipelines" $(filter-out %.sh,$(workflows))
	install -D -m 644 -t "$(data_folder)" scripts/completion.bash
	install -d "$(completion_folder)"
	for name in $(names); do \
		ln -sf ../../adit/completion.bash "$(completion_folder)/$$name" || exit; \
	done

# Folders that others share stay, and so does any of adit's own that holds another's file.
uninstall:
	$(RM) $(foreach name,$(names),"$(bin_folder)/$(name)" "$(completion_folder)/$(name)")
	$(RM) $(converter_names:%="$(libexec_folder)/adit-%") "$(libexec_folder)"/lib*.so*
	$(RM) $(foreach page,$(pages),"$(man_folder)/man$(subst .,,$(suffix $(page)))/$(page)")
	$(RM) $(foreach file,$(documents),"$(doc_folder)/$(file)")
	$(RM) $(foreach file,$(workflows) completion.bash,"$(data_folder)/$(file)")
	for folder in "$(doc_folder)/docs" "$(doc_folder)" "$(data_folder)/pipelines" "$(data_folder)" \
		"$(libexec_folder)"; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder" || exit; \
	done

deb: $(tools)
	stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && \
	$(MAKE) --no-print-directory install DESTDIR="$$stage/debian/adit" PREFIX=/usr && \
	SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) scripts/deb/pack "$$stage" $(version) $(BUILD)

dist:
	@mkdir -p $(BUILD)
	$(list_sources) > $(BUILD)/dist.list
	LC_ALL=C sort -z $(BUILD)/dist.list | tar --null -T - --transform 's,^,adit-$(version)/,S' \
		--owner 0 --group 0 --numeric-owner --mode u=rwX,go=rX --mtime @$(SOURCE_DATE_EPOCH) \
		-czf $(BUILD)/dist.part
	mv $(BUILD)/dist.part $(BUILD)/adit-$(version).tar.gz
	@echo "wrote $(BUILD)/adit-$(version).tar.gz"
