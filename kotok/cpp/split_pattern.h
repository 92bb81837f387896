// Matches the split patterns of `gpt` and `gpt-phrases`. Twin of kotok/pre_tokenizers/gpt.py.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "text.h"

namespace kotok {

class SplitPattern {
 public:
  // The first and the last code point of each range.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;

  SplitPattern(bool has_phrases, const Ranges& letters, const Ranges& combining_marks,
               const Ranges& numbers, const Ranges& spaces)
      : has_phrases_(has_phrases) {
    fill(letters, kLetter);
    fill(combining_marks, kCombining);
    fill(numbers, kNumber);
    fill(spaces, kSpace);
  }

  // Returns the end of the match at `start`. The blocks below are the pattern's alternatives.
  size_t unit_end(Text text, size_t start) const {
    const char32_t first = text[start];
    if (first == U'\'') {
      if (const size_t size = contraction_size(text, start + 1)) return start + 1 + size;
    }
    const uint8_t kind = kind_of(first), next_kind = kind_at(text, start + 1);
    if (kind == kLetter) return letters_end(text, start + 1);
    if (kind == kNumber) return start + 1;
    if (next_kind == kLetter && !is_line_break(first)) return letters_end(text, start + 2);

    if ((kind & kSymbols) || (first == U' ' && (next_kind & kSymbols))) {
      size_t end = run_end(text, start + 1, kSymbols);
      const size_t limit = has_phrases_ ? std::min(end + 1, text.size()) : text.size();
      while (end < limit && is_line_break(text[end])) ++end;
      return end;
    }

    const size_t end = run_end(text, start, kSpace);
    for (size_t line_end = end; line_end > start; --line_end) {
      if (is_line_break(text[line_end - 1])) return line_end;
    }
    return end == text.size() || end == start + 1 ? end : end - 1;
  }

  // Returns a position from `size` on where the text can be cut without changing its units, or
  // else the end of the text. It looks only after numbers and letters, where that is easy to tell.
  size_t part_end(RawText text, size_t size) const {
    return text.with_chars([&](const auto* chars) {
      for (size_t end = std::max<size_t>(size, 1); end < text.size; ++end) {
        const uint8_t last = kind_of(chars[end - 1]), next = kind_of(chars[end]);
        const bool goes_on =
            next == kLetter || (has_phrases_ && (next == kCombining || chars[end] == U' '));
        if (last == kNumber || (last == kLetter && !goes_on)) return end;
      }
      return text.size;
    });
  }

 private:
  // Each kind is a bit, so that a set of kinds is a number too.
  static constexpr uint8_t kLetter = 1, kCombining = 2, kNumber = 4, kSpace = 8, kOther = 16;
  static constexpr uint8_t kSymbols = kCombining | kOther;

  void fill(const Ranges& ranges, uint8_t kind) {
    for (const auto& [first, last] : ranges) {
      if (first > last || last > 0x10FFFF) throw std::invalid_argument("a range is invalid");
      kinds_.resize(std::max<size_t>(kinds_.size(), last + 2), kOther);
      std::fill(kinds_.begin() + first, kinds_.begin() + last + 1, kind);
    }
  }

  uint8_t kind_of(char32_t c) const { return kinds_[std::min<size_t>(c, kinds_.size() - 1)]; }

  uint8_t kind_at(Text text, size_t position) const {
    return position < text.size() ? kind_of(text[position]) : 0;
  }

  size_t run_end(Text text, size_t position, uint8_t kinds) const {
    while (kind_at(text, position) & kinds) ++position;
    return position;
  }

  size_t letters_end(Text text, size_t position) const {
    if (!has_phrases_) return run_end(text, position, kLetter);
    for (;; position += 2) {
      position = run_end(text, position, kLetter | kCombining);
      if (kind_at(text, position + 1) != kLetter || text[position] != U' ') return position;
    }
  }

  // Returns how many letters after an apostrophe make a contraction, or 0.
  static size_t contraction_size(Text text, size_t position) {
    const auto lower_at = [&](size_t index) -> char32_t {
      if (index >= text.size()) return 0;
      return text[index] == 0x17F ? U's' : text[index] | 0x20;  // the long s matches s too
    };
    const char32_t first = lower_at(position), second = lower_at(position + 1);
    if (first == U's' || first == U't' || first == U'm' || first == U'd') return 1;
    if ((first == U'r' || first == U'v') && second == U'e') return 2;
    return first == U'l' && second == U'l' ? 2 : 0;
  }

  bool has_phrases_;
  std::vector<uint8_t> kinds_{kOther};
};

}  // namespace kotok
