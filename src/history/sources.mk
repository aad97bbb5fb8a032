libtaskqtop_a_SOURCES += \
	src/history/agenda.c \
	src/history/agenda.h \
	src/history/bins.c \
	src/history/bins.h \
	src/history/bucket.c \
	src/history/bucket.h \
	src/history/codec.h \
	src/history/distribution.c \
	src/history/distribution.h \
	src/history/flow.c \
	src/history/flow.h \
	src/history/history.c \
	src/history/history.h \
	src/history/rollup.c \
	src/history/rollup.h \
	src/history/summary.c \
	src/history/summary.h \
	src/history/tally.c \
	src/history/tally.h \
	src/history/totals.c \
	src/history/totals.h
