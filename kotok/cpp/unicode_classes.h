// The Unicode classes of the characters, for the patterns that are matched by hand.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "text.h"

namespace kotok {

// Each class is a bit, so that a set of classes is a number too.
class UnicodeClasses {
 public:
  // The first and the last code point of each range.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;

  // A character that is in no range has the class `other`.
  explicit UnicodeClasses(uint8_t other) : classes_(kCodePoints, other) {}

  // Gives these characters the class `bit`, in place of the one that they had.
  void set(const Ranges& ranges, uint8_t bit) {
    for (const auto& [first, last] : ranges) {
      if (first > last || last >= kCodePoints) throw std::invalid_argument("a range is invalid");
      std::fill(classes_.begin() + first, classes_.begin() + last + 1, bit);
    }
  }

  uint8_t of(char32_t c) const { return classes_[c]; }

  // Returns 0 after the end of the text.
  uint8_t at(Text text, size_t position) const {
    return position < text.size() ? of(text[position]) : 0;
  }

  // Returns the first position from `position` on that holds none of the classes in `bits`.
  size_t run_end(Text text, size_t position, uint8_t bits) const {
    while (at(text, position) & bits) ++position;
    return position;
  }

 private:
  static constexpr size_t kCodePoints = 0x110000;

  std::vector<uint8_t> classes_;
};

// Returns how many letters from `position` on make an English contraction, such as the "ll" of
// "we'll", or 0.
inline size_t contraction_size(Text text, size_t position) {
  const auto lower_at = [&](size_t index) -> char32_t {
    if (index >= text.size()) return 0;
    return text[index] == 0x17F ? U's' : text[index] | 0x20;  // the long s matches s too
  };
  const char32_t first = lower_at(position), second = lower_at(position + 1);
  if (first == U's' || first == U't' || first == U'm' || first == U'd') return 1;
  if ((first == U'r' || first == U'v') && second == U'e') return 2;
  return first == U'l' && second == U'l' ? 2 : 0;
}

}  // namespace kotok
