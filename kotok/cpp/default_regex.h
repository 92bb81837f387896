// Matches the default pattern of `regex`. Twin of kotok/pre_tokenizers/pattern.py.
#pragma once

#include "unicode_classes.h"

namespace kotok {

class DefaultRegex {
 public:
  using Ranges = UnicodeClasses::Ranges;

  // `letters` include the combining marks. `word_characters` are those of \w, which decide on \b.
  DefaultRegex(size_t max_digits, const Ranges& letters, const Ranges& numbers,
               const Ranges& word_characters)
      : max_digits_(max_digits) {
    classes_.set(letters, kLetter);
    classes_.set(numbers, kNumber);
    classes_.set({{U' ', U' '}}, kSpace);  // a chunk has no other white space
    is_word_.set(word_characters, true);
  }

  // Sets `cut_before[i]` to whether a match, or a run of spaces, starts at position i of `chunk`.
  void find_cuts(Text chunk, uint8_t* cut_before) const {
    // Most matches are runs of one class. This finds those with no branch to mispredict.
    uint8_t last = 0, all = 0;
    for (size_t i = 0; i < chunk.size(); ++i) {
      const uint8_t next = classes_.of(chunk[i]);
      cut_before[i] = next != last;
      last = next;
      all |= next;
    }
    if (all & kNumber) group_digits(chunk, cut_before);
    if (all & kSymbol) join_contractions(chunk, cut_before);
  }

 private:
  static constexpr uint8_t kLetter = 1, kNumber = 2, kSpace = 4, kSymbol = 8;

  void group_digits(Text chunk, uint8_t* cut_before) const {
    size_t digits = 0;
    for (size_t i = 0; i < chunk.size(); ++i) {
      digits = classes_.of(chunk[i]) == kNumber ? digits + 1 : 0;
      if (digits <= max_digits_) continue;
      cut_before[i] = true;
      digits = 1;
    }
  }

  // An apostrophe inside a run of symbols starts no contraction.
  void join_contractions(Text chunk, uint8_t* cut_before) const {
    for (size_t i = 0; i < chunk.size(); ++i) {
      if (chunk[i] != U'\'' || !cut_before[i]) continue;
      const size_t size = contraction_size(chunk, i + 1), end = i + 1 + size;
      if (size == 0 || is_word_.at(chunk, end)) continue;
      cut_before[i + 1] = false;
      if (end < chunk.size()) cut_before[end] = true;
    }
  }

  size_t max_digits_;
  UnicodeClasses classes_{kSymbol};
  UnicodeClasses is_word_{false};
};

}  // namespace kotok
