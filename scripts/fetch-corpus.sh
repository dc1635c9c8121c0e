#!/bin/sh
# Makes or updates a sparse checkout of google/fonts: the tags, every METADATA.pb, and of each
# family the one file that glyphsift reads. Needs git 2.35 or later.
#
#     fetch-corpus.sh URL FOLDER
set -eu
if [ -d "$2/.git" ]; then
  git -C "$2" pull --quiet --ff-only
else
  git clone --quiet --depth 1 --filter=blob:none --sparse -- "$1" "$2"
fi
cd "$2"

descriptions() {
  echo /tags/all/families.csv
  printf '/%s/*/METADATA.pb\n' apache ofl ufl
}

# The upright style nearest to weight 400, with the brackets of Outfit[wght].ttf escaped.
regular_fonts() {
  find . -path './*/*/METADATA.pb' -exec awk -F '"' '
    function emit() { if (best != "") print best; best = ""; least = 1e9 }
    FNR == 1 { emit(); folder = substr(FILENAME, 2, length(FILENAME) - 12) }
    /^fonts *\{/ { inside = 1; weight = 400; style = "" }
    inside && /^ *style:/ { style = $2 }
    inside && /^ *weight:/ { weight = substr($0, index($0, ":") + 1) + 0 }
    inside && /^ *filename:/ { file = $2 }
    inside && /^\}/ {
      inside = 0
      distance = (weight > 400 ? weight - 400 : 400 - weight) + (style == "normal" ? 0 : 1000)
      if (distance < least) { least = distance; best = folder file }
    }
    END { emit() }' {} + | sed 's/[][*?]/\\&/g'
}

[ -e tags/all/families.csv ] || descriptions | git sparse-checkout set --no-cone --stdin
patterns=$(descriptions && regular_fonts)
printf '%s\n' "$patterns" | git sparse-checkout set --no-cone --stdin
echo "Ready: glyphsift study $2 -o out"
