#include "batch.h"

#include <algorithm>

#include "buffers.h"
#include "parallel.h"

namespace kotok {

namespace {

// For fewer characters than this, starting a thread costs more than it saves.
constexpr size_t kMinCharsPerThread = 4096;

struct Scratch {
  std::vector<char32_t> text;
  std::vector<size_t> bounds;
  PreTokenizer::Scratch pre_tokenizer;
  Model::Scratch model;
};

Scratch& thread_scratch() {
  thread_local Scratch scratch;
  return scratch;
}

void release_if_large(Scratch& scratch) {
  if (scratch.text.size() > kMaxKeptChars) scratch = Scratch();
}

template <typename Visit>
void for_each_chunk(const PreTokenizer& pre_tokenizer, RawText text, bool starts_text,
                    Scratch& scratch, Visit&& visit) {
  if (text.size == 0) return;
  // With folded spaces, a space is put before the first word, so that it is like any other word.
  const size_t spaces = starts_text && pre_tokenizer.folds_spaces();
  char32_t* chars = room_for(scratch.text, spaces + text.size);
  chars[0] = U' ';
  copy_text(text, chars + spaces);
  pre_tokenizer.for_each_chunk({chars, spaces + text.size}, scratch.pre_tokenizer, visit);
  release_if_large(scratch);
}

}  // namespace

size_t useful_workers(size_t chars, size_t threads) {
  return std::max<size_t>(1, std::min(threads, chars / kMinCharsPerThread));
}

std::vector<TokenId> encode_units(const Model& model, const std::vector<RawText>& units,
                                  std::optional<Sampling> sampling) {
  Scratch& scratch = thread_scratch();
  char32_t* chars = room_for(scratch.text, total_chars(units));
  std::vector<size_t>& bounds = scratch.bounds;
  bounds.assign(1, 0);
  for (const RawText& unit : units) {
    copy_text(unit, chars + bounds.back());
    if (unit.size > 0) bounds.push_back(bounds.back() + unit.size);
  }
  const Units views(chars, bounds);
  std::vector<TokenId> ids;
  if (sampling) {
    Random random(sampling->seed);
    model.sample(views, sampling->setting, random, scratch.model, ids);
  } else {
    model.encode(views, scratch.model, ids);
  }
  release_if_large(scratch);
  return ids;
}

std::vector<std::u32string> split(const PreTokenizer& pre_tokenizer, RawText text) {
  std::vector<std::u32string> units;
  for_each_chunk(pre_tokenizer, text, true, thread_scratch(), [&](const Units& found) {
    for (const Text unit : found) units.emplace_back(unit);
  });
  return units;
}

void encode_part(const PreTokenizer& pre_tokenizer, const Model& model, RawText part,
                 bool starts_text, std::vector<TokenId>& ids) {
  Scratch& scratch = thread_scratch();
  for_each_chunk(pre_tokenizer, part, starts_text, scratch,
                 [&](const Units& units) { model.encode(units, scratch.model, ids); });
}

void sample_text(const PreTokenizer& pre_tokenizer, const Model& model, RawText text,
                 Sampling sampling, std::vector<TokenId>& ids) {
  Scratch& scratch = thread_scratch();
  Random random(sampling.seed);
  for_each_chunk(pre_tokenizer, text, true, scratch, [&](const Units& units) {
    model.sample(units, sampling.setting, random, scratch.model, ids);
  });
}

UnitCounter count_units(const PreTokenizer& pre_tokenizer, const std::vector<RawText>& texts,
                        size_t threads) {
  std::vector<UnitCounter> counts(
      useful_workers(total_chars(texts), std::min(threads, texts.size())));
  const size_t turn = std::clamp<size_t>(texts.size() / (counts.size() * 64), 1, 64);
  parallel_for(texts.size(), counts.size(), turn, [&](size_t worker, size_t index) {
    for_each_chunk(pre_tokenizer, texts[index], true, thread_scratch(), [&](const Units& units) {
      for (const Text unit : units) counts[worker].add(unit, 1);
    });
  });
  for (size_t worker = 1; worker < counts.size(); ++worker) {
    counts[worker].for_each([&](Text unit, uint64_t count) { counts[0].add(unit, count); });
  }
  return std::move(counts[0]);
}

}  // namespace kotok
