#!/usr/bin/env bash
# Usage: run.sh [SECONDS [READER...]]. Fuzzes each reader of ours under ASan and UBSan, in build/fuzz.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
work=$here/../../build/fuzz
readers=("${@:2}")
((${#readers[@]})) || readers=(code interface corpus rules hints settings)

cmake -S "$here/../.." -B "$work" -G Ninja --log-level=WARNING -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only" \
  -DCMAKE_CXX_FLAGS="-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
cmake --build "$work" --target fuzz_readers
for reader in "${readers[@]}"; do
  mkdir -p "$work/inputs/$reader"
  find "$here/samples" -name "$reader.*" -exec cp {} "$work/inputs/$reader" \;
  ALLELE_READER=$reader "$work/tests/fuzz/fuzz_readers" "$work/inputs/$reader" -max_total_time="${1:-60}" \
    -timeout=2 -rss_limit_mb=1024 -malloc_limit_mb=64 -max_len=8192 -artifact_prefix="$work/$reader-"
done
