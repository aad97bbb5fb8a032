libtaskqtop_a_SOURCES += \
	src/ledger/fact_reading.c \
	src/ledger/fact_reading.h \
	src/ledger/ledger.c \
	src/ledger/ledger.h \
	src/ledger/link.c \
	src/ledger/link.h \
	src/ledger/read_backlog.c \
	src/ledger/read_backlog.h \
	src/ledger/read_history.c \
	src/ledger/read_message.c \
	src/ledger/read_present.c \
	src/ledger/read_present.h \
	src/ledger/session.c \
	src/ledger/session.h \
	src/ledger/statement.c \
	src/ledger/statement.h \
	src/ledger/target.c \
	src/ledger/target.h \
	src/ledger/trouble.h \
	src/ledger/unpack.c \
	src/ledger/unpack.h \
	src/ledger/wire.c \
	src/ledger/wire.h
