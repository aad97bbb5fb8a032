libtaskqtop_a_SOURCES += \
	src/views/cell.c \
	src/views/cell.h \
	src/views/graph.c \
	src/views/graph.h \
	src/views/health.c \
	src/views/health.h \
	src/views/layout.c \
	src/views/layout.h \
	src/views/listing.c \
	src/views/listing.h \
	src/views/notes.c \
	src/views/notes.h \
	src/views/panel.c \
	src/views/panel.h \
	src/views/sort.c \
	src/views/sort.h
