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
nodist_libtaskqtop_a_SOURCES = embedded_files.c
libtaskqtop_a_SOURCES = \
	src/app/config.c src/app/config.h src/app/options.c src/app/options.h src/app/print.c \
	src/app/run.c src/app/run.h src/app/settings.c src/app/settings.h src/base/buffer.c \
	src/base/buffer.h src/base/embedded.c src/base/embedded.h src/base/files.c \
	src/base/files.h src/base/format.c src/base/format.h src/base/ini_file.c \
	src/base/ini_file.h src/base/instant.c src/base/instant.h src/base/map.c src/base/map.h \
	src/base/memory.c src/base/memory.h src/base/signals.c src/base/signals.h \
	src/base/text.c src/base/text.h src/base/wakeup.c src/base/wakeup.h \
	src/export/csv_report.c src/export/json_cell.c src/export/json_cell.h \
	src/export/json_report.c src/export/json_snapshot.c src/export/json_snapshot.h \
	src/export/prometheus_report.c src/export/recorder.c src/export/recorder.h \
	src/export/recording.c src/export/recording.h src/export/report.c src/export/report.h \
	src/export/save.c src/export/save.h src/export/text_report.c src/insights/agenda.c \
	src/insights/agenda.h src/insights/bucket.c src/insights/bucket.h src/insights/build.c \
	src/insights/build.h src/insights/build_actors.c src/insights/build_outcomes.c \
	src/insights/build_queues.c src/insights/build_schedules.c src/insights/build_workers.c \
	src/insights/builder.h src/insights/depth_log.c src/insights/depth_log.h \
	src/insights/distribution.c src/insights/distribution.h src/insights/facts.c \
	src/insights/facts.h src/insights/fold.c src/insights/history.c src/insights/history.h \
	src/insights/journal.c src/insights/journal.h src/insights/judge.c src/insights/kinds.c \
	src/insights/kinds.h src/insights/limit.c src/insights/limit.h src/insights/policy.c \
	src/insights/policy.h src/insights/rollup.c src/insights/rollup.h src/insights/rows.h \
	src/insights/rules.h src/insights/rules_actors.c src/insights/rules_fleet.c src/insights/rules_queues.c \
	src/insights/snapshot.c src/insights/snapshot.h src/insights/summary.c \
	src/insights/summary.h src/insights/varint.h src/insights/window.c src/insights/window.h \
	src/ledger/ledger.c src/ledger/ledger.h src/ledger/link.c src/ledger/link.h \
	src/ledger/read_history.c src/ledger/read_present.c src/ledger/session.c \
	src/ledger/session.h src/ledger/statement.c src/ledger/statement.h src/ledger/target.c \
	src/ledger/target.h src/ledger/trouble.h src/ledger/unpack.c src/ledger/unpack.h \
	src/ledger/wire.c src/ledger/wire.h src/poll/catch_up.c src/poll/catch_up.h \
	src/poll/feed.c src/poll/feed.h src/poll/pace.c src/poll/pace.h src/poll/poller.c \
	src/poll/poller.h src/poll/replayer.c src/poll/replayer.h src/poll/watcher.c \
	src/poll/watcher.h src/ui/actions.c src/ui/actions.h src/ui/board.c src/ui/board.h \
	src/ui/canvas.c src/ui/canvas.h src/ui/dashboard.c src/ui/dashboard.h src/ui/draw.c \
	src/ui/draw.h src/ui/draw_banner.c src/ui/draw_detail.c src/ui/draw_finding.c \
	src/ui/draw_footer.c src/ui/draw_header.c src/ui/draw_sheet.c src/ui/draw_table.c \
	src/ui/drill.c src/ui/input.c src/ui/keyboard.c src/ui/keyboard.h src/ui/page.c \
	src/ui/page.h src/ui/pane.c src/ui/pane.h src/ui/terminal.c src/ui/terminal.h \
	src/ui/theme.c src/ui/theme.h src/views/cell.c src/views/cell.h src/views/column.c \
	src/views/column.h src/views/columns.c src/views/graph.c src/views/graph.h \
	src/views/health.c src/views/health.h \
	src/views/layout.c src/views/layout.h src/views/listing.c src/views/listing.h \
	src/views/notes.c src/views/notes.h src/views/panel.c src/views/panel.h \
	src/views/sort.c src/views/sort.h

statements = \
	sql/actors.sql sql/archived_attempts.sql sql/buckets.sql sql/busy_check.sql \
	sql/busy_read.sql sql/departed.sql sql/ended_attempts.sql sql/error_message.sql \
	sql/finished_jobs.sql sql/fire_schedule.sql sql/fires_read.sql sql/is_fire.sql \
	sql/jobs_check.sql sql/jobs_read.sql sql/leader.sql sql/ledgers.sql sql/older_job.sql \
	sql/packed_fire.sql sql/packed_wait.sql sql/probe.sql sql/queue_caps.sql \
	sql/recent_check.sql sql/recent_read.sql sql/running.sql sql/schedules.sql \
	sql/settings.sql sql/slice.sql sql/standby.sql sql/system.sql sql/terminal.sql \
	sql/undated_fires.sql sql/waiting.sql sql/workers.sql

themesdir = $(pkgdatadir)/themes
dist_themes_DATA = \
	themes/colourblind.ini themes/dark.ini themes/default.ini themes/high-contrast.ini \
	themes/light.ini themes/mono.ini

embedded_files.c: src/base/embed.sh $(statements) $(dist_themes_DATA)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed.sh $(srcdir) $(statements) $(dist_themes_DATA) \
		> $@.new && mv $@.new $@

demodir = $(pkgdatadir)/demo
dist_demo_DATA = \
	sql/demo/fleet.sql sql/demo/history.sql sql/demo/incidents.sql sql/demo/schema.sql \
	sql/demo/simulator.sql src/demo/server.sh

bin_SCRIPTS = taskq-top-demo
taskq-top-demo: src/demo/taskq-top-demo.in Makefile
	$(AM_V_GEN)$(SED) -e 's|@bindir[@]|$(bindir)|' -e 's|@demodir[@]|$(demodir)|' \
		$(srcdir)/src/demo/taskq-top-demo.in > $@.new && chmod +x $@.new && mv $@.new $@

dist_man_MANS = doc/taskq-top.1
nobase_dist_doc_DATA = \
	README.md doc/architecture.md doc/configuration.md doc/findings.md doc/install.md \
	doc/operations.md doc/outputs.md doc/performance.md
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
tests_unit_unit_SOURCES = \
	tests/unit/history.c tests/unit/main.c tests/unit/numbers.c tests/unit/screens.c \
	tests/unit/settings.c tests/unit/tables.c tests/unit/text.c tests/unit/unit.h

EXTRA_PROGRAMS = tests/tools/probe tests/fuzz/fuzz
tests_fuzz_fuzz_LDFLAGS = -fsanitize=fuzzer

database_tests = \
	tests/db/connecting.test tests/db/faults.test tests/db/findings.test \
	tests/db/incremental.test tests/db/outputs.test tests/db/plans.test \
	tests/db/row_sets.test tests/db/soak.test tests/db/standby.test
screen_tests = \
	tests/screen/dashboard.test tests/screen/demo.test tests/screen/recording.test \
	tests/screen/terminal.test
test_data = \
	tests/bench/fleet.sql tests/bench/run.sh tests/fixtures/churn.sql \
	tests/fixtures/crowd.sql tests/fixtures/format_1.jsonl tests/fixtures/guide.sql \
	tests/fixtures/helpers.sql tests/fixtures/marks.sql tests/fixtures/older_index.sql \
	tests/fixtures/partitioned.sql tests/fixtures/random.sql \
	tests/fixtures/release_0_2_2.sql tests/fuzz/run.sh tests/lib/database.sh \
	tests/lib/harness.sh tests/lib/network.sh tests/lib/terminal.sh \
	tests/reference/actor_backlog.sql tests/reference/compare.jq tests/reference/cron.sql \
	tests/reference/drain.sql tests/reference/imbalance.sql \
	tests/reference/overprovisioning.sql tests/reference/prelude.sql \
	tests/reference/wait.sql tests/reference/wait_by_actor.sql tests/reference/workers.sql \
	tests/unit/screens/actors.txt tests/unit/screens/balance.txt tests/unit/screens/cron.txt \
	tests/unit/screens/drain.txt tests/unit/screens/events.txt \
	tests/unit/screens/failures.txt tests/unit/screens/findings.txt \
	tests/unit/screens/help.txt tests/unit/screens/other_window.txt \
	tests/unit/screens/overview.txt tests/unit/screens/overview_ascii.txt \
	tests/unit/screens/overview_tiled.txt tests/unit/screens/overview_tiny.txt \
	tests/unit/screens/provisioning.txt tests/unit/screens/queue.txt \
	tests/unit/screens/queue_wide.txt tests/unit/screens/stale.txt \
	tests/unit/screens/wait.txt tests/unit/screens/wall.txt \
	tests/unit/screens/wall_disconnected.txt tests/unit/screens/worker.txt \
	tests/unit/screens/workers.txt
test_scripts = $(database_tests) $(screen_tests) tests/cli/options.test
TESTS = $(test_scripts) tests/unit/unit
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/.aux/tap-driver.sh --comments
TEST_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export TASKQTOP_BUILD='$(abs_builddir)' UBSAN_OPTIONS=halt_on_error=1;

.PHONY: bench fuzz soak
bench: all tests/tools/stepper tests/tools/probe
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/bench/run.sh
fuzz:
	$(srcdir)/tests/fuzz/run.sh
soak:
	REFRESHES=100002 $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/db/soak.test
clean-local:
	rm -rf fuzz

CLEANFILES = embedded_files.c taskq-top-demo $(EXTRA_PROGRAMS)
EXTRA_DIST = bootstrap src/base/embed.sh src/demo/taskq-top-demo.in $(statements) $(test_scripts) \
	$(test_data)
