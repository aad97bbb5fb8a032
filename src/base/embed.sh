#!/bin/sh
# Usage: embed.sh FOLDER FILE...
# Prints the C source that defines embedded_files from the files, which are relative to the folder.
set -eu
cd "$1"
shift

echo '#include "base/embedded.h"'
index=0
for file; do
    index=$((index + 1))
    bytes=$(od -An -v -tx1 "$file")
    echo "static const unsigned char file${index}[] = {"
    echo "$bytes" | sed 's/\([0-9a-f][0-9a-f]\)/0x\1,/g'
    echo '0};'
done

echo 'const EmbeddedFile embedded_files[] = {'
index=0
for file; do
    index=$((index + 1))
    echo "{\"${file##*/}\", file$index},"
done
echo '{0, 0}};'
