libtaskqtop_a_SOURCES += \
	src/source/catch_up.c \
	src/source/catch_up.h \
	src/source/explorer.c \
	src/source/explorer.h \
	src/source/feed.c \
	src/source/feed.h \
	src/source/on_demand.c \
	src/source/on_demand.h \
	src/source/pace.c \
	src/source/pace.h \
	src/source/past.c \
	src/source/past.h \
	src/source/poller.c \
	src/source/poller.h \
	src/source/replayer.c \
	src/source/replayer.h \
	src/source/request.c \
	src/source/request.h \
	src/source/schema_list.c \
	src/source/schema_list.h \
	src/source/shared_connection.c \
	src/source/shared_connection.h \
	src/source/watcher.c \
	src/source/watcher.h
