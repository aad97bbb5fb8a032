libtaskqtop_a_SOURCES += \
	src/record/json_cell.c \
	src/record/json_cell.h \
	src/record/json_snapshot.c \
	src/record/json_snapshot.h \
	src/record/json_writer.c \
	src/record/json_writer.h \
	src/record/recorder.c \
	src/record/recorder.h \
	src/record/recording.c \
	src/record/recording.h \
	src/record/row_sets.c \
	src/record/row_sets.h
