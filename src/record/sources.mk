libtaskqtop_a_SOURCES += \
	src/record/changed_cell.c \
	src/record/changed_cell.h \
	src/record/changes.h \
	src/record/changes_apply.c \
	src/record/changes_write.c \
	src/record/json_cell.c \
	src/record/json_cell.h \
	src/record/json_snapshot.c \
	src/record/json_snapshot.h \
	src/record/json_writer.c \
	src/record/json_writer.h \
	src/record/line_reader.c \
	src/record/line_reader.h \
	src/record/line_writer.c \
	src/record/line_writer.h \
	src/record/record_file.c \
	src/record/record_file.h \
	src/record/recorder.c \
	src/record/recorder.h \
	src/record/recording.c \
	src/record/recording.h \
	src/record/row_sets.c \
	src/record/row_sets.h
