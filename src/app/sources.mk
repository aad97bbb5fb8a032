libtaskqtop_a_SOURCES += \
	src/app/config.c \
	src/app/config.h \
	src/app/gather.c \
	src/app/gather.h \
	src/app/loop.c \
	src/app/loop.h \
	src/app/options.c \
	src/app/options.h \
	src/app/print.c \
	src/app/print.h \
	src/app/run.c \
	src/app/run.h \
	src/app/screen.c \
	src/app/screen.h \
	src/app/settings.c \
	src/app/settings.h
