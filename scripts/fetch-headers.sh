#!/bin/sh
# Fetches whichever of the stb, Eigen and doctest headers the compiler cannot find. Needs no root.
#
#     fetch-headers.sh FOLDER COMPILER [FLAG...]
#
# Afterwards FOLDER is an include folder with the layout that `make DEPS=FOLDER` expects.
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
work=$folder/download
trap 'rm -rf "$work"' EXIT
. "$(dirname "$0")/debian.sh"

stb_commit=8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55
eigen_version=3.4.0
doctest_version=2.4.11

download() {
  if command -v curl >/dev/null; then curl -fsSL -o "$2" "$1"; else wget -q -O "$2" "$1"; fi || {
    echo "Could not fetch $1. To build offline, see 'make DEPS=folder' in docs/building.md." >&2
    exit 1
  }
}

upstream_stb() {
  for header in stb_image.h stb_image_write.h stb_truetype.h; do
    download "https://raw.githubusercontent.com/nothings/stb/$stb_commit/$header" "$work/$header"
  done
  mv "$work"/stb_*.h "$folder"
}

upstream_eigen() {
  name=eigen-$eigen_version
  download "https://gitlab.com/libeigen/eigen/-/archive/$eigen_version/$name.tar.gz" "$work/eigen.tgz"
  tar -xzf "$work/eigen.tgz" -C "$work"
  mv "$work/$name/Eigen" "$folder"
}

upstream_doctest() {
  download "https://raw.githubusercontent.com/doctest/doctest/v$doctest_version/doctest/doctest.h" \
    "$work/doctest.h"
  mkdir -p "$folder/doctest"
  mv "$work/doctest.h" "$folder/doctest"
}

while read -r name header package path; do
  if echo "#include <$header>" | "$@" -I"$folder" -E -x c++ - >/dev/null 2>&1; then continue; fi
  echo "Fetching the $name headers"
  mkdir -p "$work"
  if unpack_debian "$package"; then
    cp -R "$work/$package/usr/include/$path" "$folder"
  else
    "upstream_$name"
  fi
done <<LIST
stb stb_truetype.h libstb-dev stb/.
eigen Eigen/Core libeigen3-dev eigen3/Eigen
doctest doctest/doctest.h doctest-dev doctest
LIST
