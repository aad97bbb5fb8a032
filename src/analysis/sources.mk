libtaskqtop_a_SOURCES += \
	src/analysis/build.c \
	src/analysis/build.h \
	src/analysis/build_actors.c \
	src/analysis/build_outcomes.c \
	src/analysis/build_queues.c \
	src/analysis/build_run_times.c \
	src/analysis/build_schedules.c \
	src/analysis/build_waiting.c \
	src/analysis/build_workers.c \
	src/analysis/builder.c \
	src/analysis/builder.h \
	src/analysis/pile.h \
	src/analysis/queue_notes.h \
	src/analysis/steps.h \
	src/analysis/what_if.h
