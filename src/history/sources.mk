libtaskqtop_a_SOURCES += \
	src/history/read_plan.c \
	src/history/read_plan.h \
	src/history/bins.c \
	src/history/bins.h \
	src/history/bucket.c \
	src/history/bucket.h \
	src/history/chart.c \
	src/history/chart.h \
	src/history/codec.h \
	src/history/distribution.c \
	src/history/distribution.h \
	src/history/minute_counts.c \
	src/history/minute_counts.h \
	src/history/history.c \
	src/history/history.h \
	src/history/rewind.c \
	src/history/rewind.h \
	src/history/slice.c \
	src/history/slice.h \
	src/history/summary.c \
	src/history/summary.h \
	src/history/tally.c \
	src/history/tally.h \
	src/history/totals.c \
	src/history/totals.h \
	src/history/wanted.c \
	src/history/wanted.h
