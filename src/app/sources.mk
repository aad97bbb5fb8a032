libtaskqtop_a_SOURCES += \
	src/app/config.c \
	src/app/config.h \
	src/app/options.c \
	src/app/options.h \
	src/app/print.c \
	src/app/run.c \
	src/app/run.h \
	src/app/settings.c \
	src/app/settings.h
