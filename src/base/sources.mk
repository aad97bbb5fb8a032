libtaskqtop_a_SOURCES += \
	src/base/buffer.c \
	src/base/buffer.h \
	src/base/embedded.c \
	src/base/embedded.h \
	src/base/files.c \
	src/base/files.h \
	src/base/format.c \
	src/base/format.h \
	src/base/ini_file.c \
	src/base/ini_file.h \
	src/base/instant.c \
	src/base/instant.h \
	src/base/map.c \
	src/base/map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/signals.c \
	src/base/signals.h \
	src/base/text.c \
	src/base/text.h \
	src/base/thread.c \
	src/base/thread.h \
	src/base/uuid.c \
	src/base/uuid.h \
	src/base/wakeup.c \
	src/base/wakeup.h
