#include "batch.h"

#include <algorithm>

#include "parallel.h"

namespace kotok {

namespace {

// Less work than this does not pay for starting a thread.
constexpr size_t kMinCharsPerThread = 4096;
// Buffers that a longer text grew are given back, not kept for the life of the thread.
constexpr size_t kMaxKeptChars = 1 << 20;

struct Scratch {
  std::u32string text;
  std::u32string unit;
  std::vector<TokenId> ids;
  Splitter::Scratch splitter;
  Model::Scratch model;
};

Scratch& thread_scratch() {
  thread_local Scratch scratch;
  return scratch;
}

void release_if_large(Scratch& scratch) {
  if (scratch.text.capacity() <= kMaxKeptChars) return;
  std::u32string().swap(scratch.text);
  scratch = Scratch();
}

template <typename Char>
void widen(RawText text, char32_t* out) {
  const auto* chars = static_cast<const Char*>(text.data);
  bool has_surrogate = false;
  for (size_t i = 0; i < text.size; ++i) {
    out[i] = chars[i];
    has_surrogate |= is_surrogate(chars[i]);
  }
  if (has_surrogate) throw LoneSurrogate();
}

template <typename Visit>
void for_each_chunk(const Splitter& splitter, RawText text, Scratch& scratch, Visit&& visit) {
  if (text.size == 0) return;
  scratch.text.resize(text.size + 1);
  scratch.text[0] = U' ';  // the first word is treated like one after a space
  char32_t* rest = scratch.text.data() + 1;
  switch (text.char_bytes) {
    case 1: widen<uint8_t>(text, rest); break;
    case 2: widen<uint16_t>(text, rest); break;
    default: widen<uint32_t>(text, rest);
  }
  splitter.for_each_chunk(scratch.text, scratch.splitter, visit);
}

size_t useful_workers(const std::vector<RawText>& texts, size_t threads) {
  const size_t shares = total_chars(texts) / kMinCharsPerThread;
  return std::max<size_t>(1, std::min({threads, texts.size(), shares}));
}

}  // namespace

std::vector<std::u32string> split(const Splitter& splitter, RawText text) {
  Scratch& scratch = thread_scratch();
  std::vector<std::u32string> units;
  for_each_chunk(splitter, text, scratch, [&](const Units& found) {
    for (const Text unit : found) units.emplace_back(unit);
  });
  release_if_large(scratch);
  return units;
}

std::vector<std::vector<TokenId>> encode_batch(const Splitter& splitter, const Model& model,
                                               const std::vector<RawText>& texts, size_t threads) {
  std::vector<std::vector<TokenId>> results(texts.size());
  parallel_for(texts.size(), useful_workers(texts, threads), [&](size_t, size_t index) {
    Scratch& scratch = thread_scratch();
    scratch.ids.clear();
    for_each_chunk(splitter, texts[index], scratch,
                   [&](const Units& units) { model.encode(units, scratch.model, scratch.ids); });
    results[index] = scratch.ids;
    release_if_large(scratch);
  });
  return results;
}

UnitCounts count_units(const Splitter& splitter, const std::vector<RawText>& texts,
                       size_t threads) {
  std::vector<UnitCounts> counts(useful_workers(texts, threads));
  parallel_for(texts.size(), counts.size(), [&](size_t worker, size_t index) {
    Scratch& scratch = thread_scratch();
    for_each_chunk(splitter, texts[index], scratch, [&](const Units& units) {
      for (const Text unit : units) ++counts[worker][scratch.unit.assign(unit)];
    });
    release_if_large(scratch);
  });
  for (size_t worker = 1; worker < counts.size(); ++worker) {
    for (const auto& [unit, count] : counts[worker]) counts[0][unit] += count;
  }
  return std::move(counts[0]);
}

}  // namespace kotok
