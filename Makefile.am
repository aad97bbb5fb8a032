AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(LIBRARIES_CFLAGS)
AM_CFLAGS = -std=c11 -pthread
LDADD = libtaskqtop.a $(LIBRARIES_LIBS) -lm
strict_flags = $(AM_CFLAGS) $(WERROR) -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wcast-qual -Wwrite-strings -Wvla -Wundef -Wconversion \
	-Wno-sign-conversion

bin_PROGRAMS = taskq-top
taskq_top_SOURCES = src/main.c
taskq_top_CFLAGS = $(strict_flags)

noinst_LIBRARIES = libtaskqtop.a
libtaskqtop_a_CFLAGS = $(strict_flags)
nodist_libtaskqtop_a_SOURCES = embedded_files.c source_checksum.c
libtaskqtop_a_SOURCES =
include src/base/sources.mk
include src/model/sources.mk
include src/history/sources.mk
include src/analysis/sources.mk
include src/rules/sources.mk
include src/incidents/sources.mk
include src/ledger/sources.mk
include src/record/sources.mk
include src/source/sources.mk
include src/views/sources.mk
include src/export/sources.mk
include src/ui/sources.mk
include src/app/sources.mk
if SERVE
libtaskqtop_a_SOURCES += src/app/http.c
endif

statements =
include sql/backlog/sources.mk
include sql/explore/sources.mk
include sql/history/sources.mk
include sql/jobs/sources.mk
include sql/past/sources.mk
include sql/present/sources.mk
include sql/session/sources.mk

themesdir = $(pkgdatadir)/themes
dist_themes_DATA = \
	themes/colourblind.ini themes/dark.ini themes/default.ini themes/high-contrast.ini \
	themes/light.ini themes/mono.ini

embedded_files.c: src/base/embed.sh $(statements) $(dist_themes_DATA)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed.sh $(srcdir) $(statements) $(dist_themes_DATA) \
		> $@.new && mv $@.new $@

# The cache is keyed to this, so that no build reads what another has packed.
source_checksum.c: $(libtaskqtop_a_SOURCES) $(statements)
	$(AM_V_GEN)sum=$$(cd $(srcdir) && cat $(libtaskqtop_a_SOURCES) $(statements) | cksum) && \
		echo "const char source_checksum[] = \"$$sum\";" > $@

demodir = $(pkgdatadir)/demo
dist_demo_DATA = src/demo/server.sh
include sql/demo/sources.mk

bin_SCRIPTS = taskq-top-demo
taskq-top-demo: src/demo/taskq-top-demo.in Makefile
	$(AM_V_GEN)$(SED) -e 's|@bindir[@]|$(bindir)|' -e 's|@demodir[@]|$(demodir)|' \
		$(srcdir)/src/demo/taskq-top-demo.in > $@.new && chmod +x $@.new && mv $@.new $@

dist_man_MANS = doc/taskq-top.1
nobase_dist_doc_DATA = \
	README.md doc/architecture.md doc/changelog.md doc/commands.md \
	doc/configuration.md doc/dashboard.png doc/exploring.md doc/findings.md doc/guide.md \
	doc/forecast.md doc/incidents.md doc/install.md doc/objectives.md doc/operations.md doc/outputs.md doc/performance.md \
	doc/recordings.md doc/screens.md doc/serving.md doc/serving/alerts.yml

# Under the prefix, where systemd looks for /usr and /usr/local alike.
unitdir = $(prefix)/lib/systemd/system
unit_DATA = taskq-top.service
taskq-top.service: doc/serving/taskq-top.service.in Makefile
	$(AM_V_GEN)$(SED) -e 's|@bindir[@]|$(bindir)|' $(srcdir)/doc/serving/taskq-top.service.in \
		> $@.new && mv $@.new $@

bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = doc/completion/taskq-top.bash
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = doc/completion/_taskq-top

install-data-hook:
	ln -sf taskq-top.bash $(DESTDIR)$(bashdir)/taskq-top-demo.bash
uninstall-hook:
	rm -f $(DESTDIR)$(bashdir)/taskq-top-demo.bash

check_PROGRAMS = tests/tools/stepper tests/unit/unit
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) -DSOURCE_FOLDER='"$(abs_srcdir)"'
tests_unit_unit_LDADD = $(LDADD) $(CHECK_LIBS)
tests_unit_unit_SOURCES =

EXTRA_PROGRAMS = tests/tools/probe tests/tools/repack tests/fuzz/fuzz
tests_fuzz_fuzz_LDFLAGS = -fsanitize=fuzzer

database_tests =
screen_tests =
test_data = tests/fuzz/run.sh tests/tools/slow_link.py
include tests/bench/sources.mk
include tests/db/sources.mk
include tests/fixtures/sources.mk
include tests/lib/sources.mk
include tests/reference/sources.mk
include tests/rig/sources.mk
include tests/screen/sources.mk
include tests/unit/sources.mk
# The screens mostly wait, so they go first, while other tests have work for the cores.
test_scripts = $(screen_tests) $(database_tests) tests/cli/layers.test tests/cli/options.test
TESTS = tests/unit/unit $(test_scripts)
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/.aux/tap-driver.sh --comments
TEST_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export TASKQTOP_BUILD='$(abs_builddir)' UBSAN_OPTIONS=halt_on_error=1;

.PHONY: accuracy bench deb fuzz soak
# ONLY is a pattern for the names of fleets and incidents, and SEEDS a list.
SEEDS = 1 2 3
accuracy: all
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/rig/run.sh accuracy --only='$(ONLY)' --seeds $(SEEDS)
bench: all tests/tools/stepper tests/tools/probe tests/tools/repack
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/bench/run.sh
deb: dist-gzip
	$(srcdir)/src/package/deb.sh $(distdir).tar.gz $(VERSION)
fuzz:
	$(srcdir)/tests/fuzz/run.sh
soak:
	REFRESHES=100002 $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/db/soak.test
installcheck-local:
	$(bindir)/taskq-top-demo --format json | jq -e '.status == "CRITICAL" and .errors == {}'
clean-local:
	rm -rf fuzz

CLEANFILES = embedded_files.c source_checksum.c taskq-top-demo taskq-top.service $(EXTRA_PROGRAMS)
EXTRA_DIST = bootstrap src/base/embed.sh src/demo/taskq-top-demo.in src/package/deb.sh \
	$(statements) $(test_scripts) $(test_data) doc/picture.sh doc/serving/taskq-top.service.in
