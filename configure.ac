AC_PREREQ([2.69])
AC_INIT([taskq-top], [1.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([.aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_SED
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkg-config, then run autoreconf again])])
dnl libpq 14 is the first with pipelines.
libraries="libpq >= 14 ncursesw termkey >= 0.20 jansson >= 2.10 zlib"
AC_ARG_ENABLE([serve],
    [AS_HELP_STRING([--disable-serve], [leave out --serve, which needs libmicrohttpd and Linux])])
AS_IF([test "$enable_serve" = no],
    [AC_DEFINE([WITHOUT_SERVE], [1], [Define to leave out --serve.])],
    [libraries="$libraries libmicrohttpd >= 0.9.71"])
AM_CONDITIONAL([SERVE], [test "$enable_serve" != no])
PKG_CHECK_MODULES([LIBRARIES], [$libraries])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([make check will need the check library])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings in the source errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
