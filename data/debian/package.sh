#!/bin/bash
# Makes a Debian package of the build folder $1, whose prefix is /usr, and leaves it there.
set -euo pipefail
cd "$1"
umask 022
version=$(./tessera --version | cut -d' ' -f2)
root=$PWD/debian/tessera
rm -rf debian
mkdir -p "$root/DEBIAN"
DESTDIR=$root meson install --quiet
mv "$root"/usr/share/doc/tessera/{LICENSE,copyright}
gzip -9n "$root/usr/share/man/man1/tessera.1"
rm "$root/usr/share/man/man1/tessera-fc.1"
ln -s tessera.1.gz "$root/usr/share/man/man1/tessera-fc.1.gz"

# The archives keep their symbols, which the gdb extension reads.
mapfile -t programs < <(find "$root/usr/lib" -type f -executable -name 'tessera*')
strip "${programs[@]}"
echo 'Source: tessera' >debian/control
libraries=$(dpkg-shlibdeps -O "${programs[@]}" 2>/dev/null | sed -n 's/^shlibs:Depends=//p')

# Beside its own libraries, Tessera needs what builds and starts a node program.
cat >"$root/DEBIAN/control" <<END
Package: tessera
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The Tessera project
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $libraries, gfortran, gfortran-$(gfortran -dumpversion), gcc, libc6-dev, binutils, make, mpich, libmpich-dev, libpapi-dev
Recommends: gdb, fonts-dejavu-core, librsvg2-common
Section: devel
Priority: optional
Description: High Performance Fortran compiler and interactive environment
 Tessera compiles High Performance Fortran, or plain Fortran, to Fortran with
 MPI. It shows on the source lines what runs in parallel, what blocks it and
 how to remove that, where the data lies and moves, and what a run cost.
END
package=tessera_${version}_$(dpkg --print-architecture).deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "Built $1/$package."
