libtaskqtop_a_SOURCES += \
	src/incidents/activity.c \
	src/incidents/activity.h \
	src/incidents/impact.c \
	src/incidents/impact.h \
	src/incidents/join.c \
	src/incidents/join.h \
	src/incidents/news.c \
	src/incidents/news.h \
	src/incidents/queue_review.c \
	src/incidents/queue_review.h \
	src/incidents/search.c \
	src/incidents/search.h \
	src/incidents/suspects.c \
	src/incidents/suspects.h
