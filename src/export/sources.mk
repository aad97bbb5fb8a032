libtaskqtop_a_SOURCES += \
	src/export/check_report.c \
	src/export/csv_report.c \
	src/export/exploration_report.c \
	src/export/exploration_report.h \
	src/export/exposition.c \
	src/export/exposition.h \
	src/export/incident_metrics.c \
	src/export/json_report.c \
	src/export/markdown.c \
	src/export/markdown.h \
	src/export/markdown_report.c \
	src/export/metrics.c \
	src/export/metrics.h \
	src/export/prometheus_report.c \
	src/export/report.c \
	src/export/report.h \
	src/export/save.c \
	src/export/save.h \
	src/export/text_parts.c \
	src/export/text_parts.h \
	src/export/text_report.c \
	src/export/timeline_table.c \
	src/export/timeline_table.h
