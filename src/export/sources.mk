libtaskqtop_a_SOURCES += \
	src/export/csv_report.c \
	src/export/json_report.c \
	src/export/prometheus_report.c \
	src/export/report.c \
	src/export/report.h \
	src/export/save.c \
	src/export/save.h \
	src/export/text_report.c
