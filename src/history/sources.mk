libtaskqtop_a_SOURCES += \
	src/history/agenda.c \
	src/history/agenda.h \
	src/history/bucket.c \
	src/history/bucket.h \
	src/history/distribution.c \
	src/history/distribution.h \
	src/history/history.c \
	src/history/history.h \
	src/history/rollup.c \
	src/history/rollup.h \
	src/history/summary.c \
	src/history/summary.h \
	src/history/varint.h
