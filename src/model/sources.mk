libtaskqtop_a_SOURCES += \
	src/model/column.c \
	src/model/column.h \
	src/model/facts.c \
	src/model/facts.h \
	src/model/fields/actor.def \
	src/model/fields/error.def \
	src/model/fields/event.def \
	src/model/fields/failure.def \
	src/model/fields/finding.def \
	src/model/fields/fleet.def \
	src/model/fields/members.h \
	src/model/fields/queue.def \
	src/model/fields/running.def \
	src/model/fields/schedule.def \
	src/model/fields/wait.def \
	src/model/fields/worker.def \
	src/model/limit.c \
	src/model/limit.h \
	src/model/rows.h \
	src/model/snapshot.c \
	src/model/snapshot.h \
	src/model/tables.c \
	src/model/window.c \
	src/model/window.h
