libtaskqtop_a_SOURCES += \
	src/rules/fold.c \
	src/rules/journal.c \
	src/rules/journal.h \
	src/rules/judge.c \
	src/rules/kinds.c \
	src/rules/kinds.h \
	src/rules/policy.c \
	src/rules/policy.h \
	src/rules/rules.h \
	src/rules/rules_actors.c \
	src/rules/rules_fleet.c \
	src/rules/rules_queues.c
