// Finds where in a text each of its tokens lies. Twin of kotok/core/alignment.py, for a text whose
// characters kept their positions when it was normalized.
#pragma once

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "buffers.h"
#include "text.h"
#include "vocabulary.h"

namespace kotok {

class TokenPlacer {
 public:
  struct Scratch {
    std::vector<uint32_t> words;    // by position: the word id + 1, or 0 for white space
    std::vector<uint32_t> sources;  // by position in the decomposed text: the position in the text
  };

  // `token_bytes` has the bytes of each id. `spelled_lengths` has the number of characters that a
  // decomposer makes of each character that it changes. If spaces are folded, the tokens of a text
  // start with an extra space.
  TokenPlacer(const std::vector<std::string_view>& token_bytes,
              const std::map<char32_t, size_t>& spelled_lengths, bool folds)
      : folds_(folds) {
    const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
    for (const std::string_view bytes : token_bytes) {
      const auto inner = static_cast<size_t>(std::count_if(bytes.begin(), bytes.end(), continues));
      const auto starts = static_cast<uint32_t>(bytes.size() - inner);
      extents_.push_back(starts << 1 | (!bytes.empty() && continues(bytes[0])));
    }
    for (const auto& [c, length] : spelled_lengths) {
      if (c > 0x10FFFF || length == 0 || length > kLongestSpelling) {
        throw std::invalid_argument("a spelling is invalid");
      }
      spelled_lengths_.resize(size_t{c} + 2, 1);
      spelled_lengths_[c] = static_cast<uint8_t>(length);
    }
  }

  // Calls `visit(index, start, end, word_id)` for each token. The word id is -1 for white space.
  template <typename Visit>
  void place(RawText text, const TokenId* ids, size_t count, Scratch& scratch,
             Visit&& visit) const {
    text.with_chars([&](const auto* chars) {
      // The positions below count the extra space.
      const size_t shift = folds_;
      const uint32_t* words = number_words(chars, text.size, scratch);
      size_t size = text.size + shift;
      const uint32_t* sources = nullptr;
      if (!spelled_lengths_.empty()) {
        size = find_sources(chars, text.size, scratch);
        sources = scratch.sources.data();
      }
      size_t started = 0;
      for (size_t i = 0; i < count; ++i) {
        const uint32_t extent = extents_.at(ids[i]);
        size_t first = started - (extent & 1), end = started += extent >> 1;
        if (first >= end || end > size) throw std::invalid_argument("the ids do not fit the text");
        if (sources) {
          first = sources[first];
          end = sources[end - 1] + size_t{1};
        }
        // The first character that is not white space decides. A folded space may also stand alone.
        const bool is_space = first < shift || chars[first - shift] == U' ';
        uint32_t word = words[first + (is_space & shift)];
        for (size_t next = first + 1; word == 0 && next < end; ++next) word = words[next];
        visit(i, std::max(first, shift) - shift, end - shift, int64_t{word} - 1);
      }
    });
  }

 private:
  static constexpr size_t kLongestSpelling = 4;  // no character has a longer NFD

  template <typename Char>
  const uint32_t* number_words(const Char* chars, size_t size, Scratch& scratch) const {
    uint32_t* words = room_for(scratch.words, size + 2);
    uint32_t* next = words + folds_;
    words[0] = next[size] = 0;
    uint32_t count = 0, was_in_word = 0;
    for (size_t i = 0; i < size; ++i) {
      const uint32_t in_word = all_ones_if(!is_white_space(chars[i]));
      count += in_word & ~was_in_word & 1;
      next[i] = count & in_word;
      was_in_word = in_word;
    }
    return words;
  }

  // Returns the size of the decomposed text.
  template <typename Char>
  size_t find_sources(const Char* chars, size_t size, Scratch& scratch) const {
    uint32_t* sources = room_for(scratch.sources, (size + 1) * kLongestSpelling);
    const size_t shift = folds_, last = spelled_lengths_.size() - 1;
    sources[0] = 0;
    size_t done = shift;
    for (size_t i = 0; i < size; ++i) {
      // Writing too many is quicker than a branch. The next character writes over the rest.
      std::fill_n(sources + done, kLongestSpelling, static_cast<uint32_t>(i + shift));
      done += spelled_lengths_[std::min<size_t>(chars[i], last)];
    }
    return done;
  }

  // By id: twice the number of characters that start in the token, plus 1 if the token starts
  // inside a character.
  std::vector<uint32_t> extents_;
  std::vector<uint8_t> spelled_lengths_;  // by character; the last one stands for all later ones
  bool folds_;
};

}  // namespace kotok
