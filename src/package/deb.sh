#!/bin/sh
# Usage: deb.sh TARBALL VERSION
# Leaves a Debian package in the present folder. It builds the tarball afresh, so that the package
# does not depend on how this folder was configured.
set -eu
tarball=$1 version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
root=$work/debian/taskq-top
umask 022

build() {
    tar -xf "$tarball" -C "$work" --strip-components=1
    cd "$work"
    eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"
    ./configure --quiet --prefix=/usr
    # Debian's zsh does not look in the usual folder.
    MAKEFLAGS='' make --silent --jobs="$(nproc)" install-strip DESTDIR="$root" zshdir=/usr/share/zsh/vendor-completions
    gzip -9n "$root/usr/share/man/man1/taskq-top.1"
}

# dpkg-shlibdeps wants to be in a source package, of which it needs only the name.
libraries() {
    cd "$work"
    echo 'Source: taskq-top' >debian/control
    dpkg-shlibdeps -O "$root/usr/bin/taskq-top" | sed -n 's/^shlibs:Depends=//p'
}

(build)
mkdir "$root/DEBIAN"
depends=$(libraries)
[ -n "$depends" ] || { echo 'deb.sh: dpkg-shlibdeps found no libraries' >&2 && exit 1; }
cat >"$root/DEBIAN/control" <<END
Package: taskq-top
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: $depends
Suggests: postgresql
Section: admin
Priority: optional
Description: terminal dashboard for TaskQ's job ledger in PostgreSQL
 It says what is wrong with a fleet of workers and what to do, and only reads.
 Only taskq-top-demo needs a PostgreSQL server on this machine.
END
# The unit needs a configuration, so the package never starts it, but removal must stop it.
cat >"$root/DEBIAN/prerm" <<'END'
#!/bin/sh
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
    systemctl disable --quiet --now taskq-top.service || true
fi
END
chmod 755 "$root/DEBIAN/prerm"
(cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$root" .
