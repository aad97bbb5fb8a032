libtaskqtop_a_SOURCES += \
	src/model/column.c \
	src/model/column.h \
	src/model/columns.c \
	src/model/facts.c \
	src/model/facts.h \
	src/model/limit.c \
	src/model/limit.h \
	src/model/rows.h \
	src/model/snapshot.c \
	src/model/snapshot.h \
	src/model/window.c \
	src/model/window.h
