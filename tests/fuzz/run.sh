#!/usr/bin/env bash
# Builds the fuzzer with clang in ./fuzz, and runs each target for FUZZ_SECONDS. The corpus stays
# there between runs, and so does any input that fails. FUZZ_CFLAGS=-O0 builds faster, for a short run.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p fuzz
cd fuzz
[ -f Makefile ] || "$top/configure" --quiet CC=clang \
    CFLAGS="-g1 ${FUZZ_CFLAGS:--O1} -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
make --silent --jobs="$(nproc)" tests/fuzz/fuzz

mkdir -p corpus/{text,config,theme,dsn,time,wire,snapshot,recording,keys,bucket,cache}
printf 'a\033[2J日本e\314\201\342\200\256 \377' >corpus/text/seed
# shellcheck disable=SC2016 # Markdown's fences
sed -n '/^```ini/,/^```$/ { /^```/!p; /^```$/q }' "$top/doc/configuration.md" >corpus/config/seed
cp "$top"/themes/*.ini corpus/theme
printf 'postgresql://me:a%%40b@one:5432,[::1]/app?sslmode=require' >corpus/dsn/uri
printf "host=one password='a b'" >corpus/dsn/pairs
# A bucket of one job. src/history/stored.c has the order of its members.
printf '\0\0\200\211\172\3\0\2\0\0\1\0\0\0\0\1\1\0\2a\0\7\0\1\0\0\2\0\0\0\0\0' |
    tee corpus/bucket/seed >corpus/cache/seed
printf '2026-03-01T03:14:07.000000Z' >corpus/time/seed
printf '\033[A\033[<0;3;4M\033OPé\033[1;5~\033j' >corpus/keys/seed
head -n 1 "$top/tests/fixtures/format_1.jsonl" |
    jq -c 'walk(if type == "array" then .[:1] else . end)' | tee corpus/snapshot/seed >corpus/recording/plain
gzip -n <corpus/recording/plain >corpus/recording/packed

for corpus in corpus/*; do
    target=${corpus#*/}
    [[ $target =~ ${ONLY:-.} ]] || continue
    if ! FUZZ_TARGET=$target tests/fuzz/fuzz -max_total_time="${FUZZ_SECONDS:-30}" -timeout=20 \
        -seed="${FUZZ_SEED:-0}" -artifact_prefix="$target-" "$corpus" >"$target.log" 2>&1; then
        tail -n 60 "$target.log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$target.log")"
done
