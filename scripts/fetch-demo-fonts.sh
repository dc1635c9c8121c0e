#!/bin/sh
# Fills FOLDER with fonts of clearly different styles from Debian's packages. Needs no root.
# Where there is no apt the folder stays empty, and the demo uses the system's fonts.
#
#     fetch-demo-fonts.sh FOLDER
set -eu
mkdir -p "$1"
folder=$(cd "$1" && pwd)
work=$folder.download
trap 'rm -rf "$work"' EXIT
. "$(dirname "$0")/debian.sh"

command -v apt-get >/dev/null || exit 0
echo "Fetching fonts for the demo"
for name in allerta blankenburg cabinsketch comic-neue dancingscript ecolier-court goudybookletter \
  humor-sans inconsolata joscelyn kaushanscript league-spartan leckerli-one lindenhill lobster \
  oldstandard play quicksand roboto-slab staypuft yanone-kaffeesatz; do
  unpack_debian "fonts-$name" || continue
  find "$work/fonts-$name" -type f \( -name '*.ttf' -o -name '*.otf' \) -exec cp {} "$folder" \;
done
