// Runs the stages on callers' strings. Each thread uses its own scratch space.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model.h"
#include "pre_tokenizer.h"
#include "unit_counter.h"

namespace kotok {

inline size_t total_chars(const std::vector<RawText>& texts) {
  size_t chars = 0;
  for (const RawText& text : texts) chars += text.size;
  return chars;
}

// BPE's dropout or Unigram's alpha, and the seed.
struct Sampling {
  double setting;
  uint64_t seed;
};

std::vector<std::u32string> split(const PreTokenizer& pre_tokenizer, RawText text);

std::vector<TokenId> encode_units(const Model& model, const std::vector<RawText>& units,
                                  std::optional<Sampling> sampling);

// Appends the ids of a whole text, or of a part that has the same ids when it is encoded alone.
void encode_part(const PreTokenizer& pre_tokenizer, const Model& model, RawText part,
                 bool starts_text, std::vector<TokenId>& ids);

// Appends the ids of one random segmentation of a whole text.
void sample_text(const PreTokenizer& pre_tokenizer, const Model& model, RawText text,
                 Sampling sampling, std::vector<TokenId>& ids);

// Returns how many of `threads` are worth starting for this many characters.
size_t useful_workers(size_t chars, size_t threads);

UnitCounter count_units(const PreTokenizer& pre_tokenizer, const std::vector<RawText>& texts,
                        size_t threads);

}  // namespace kotok
