#!/usr/bin/env bash
# Installs kotok into .venv, runs the shipped tokenizer, then trains and compares some others.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install.sh konlpy

sentence="학교에서도 한국어 토크나이저를 만들 수 있었다."
kotok() { .venv/bin/kotok "$@" -t mecab+bpe-32k; }
printf '\ntext:    %s\n' "$sentence"
printf 'pieces:  ' && kotok encode <<<"$sentence"
printf 'ids:     ' && kotok encode --ids <<<"$sentence"
printf 'decoded: ' && kotok encode --ids <<<"$sentence" | kotok decode
echo

.venv/bin/python benchmarks/run.py
printf '\nTo try more: source .venv/bin/activate && kotok --help\n'
