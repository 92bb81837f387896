// Recognizes text that NFC does not change, much faster than Python's unicodedata does.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "hints.h"
#include "text.h"

namespace kotok {

// Characters that NFC never changes, moves or joins to the one before them.
class StableCharacters {
 public:
  // Each range is its first and last code point. The ranges must include those of kCommon.
  explicit StableCharacters(const std::vector<std::pair<uint32_t, uint32_t>>& ranges) {
    for (const auto& [first, last] : ranges) {
      if (first > last || last > 0x10FFFF) throw std::invalid_argument("a range is invalid");
      is_stable_.resize(std::max<size_t>(is_stable_.size(), last + 2));
      std::fill(is_stable_.begin() + first, is_stable_.begin() + last + 1, uint8_t{1});
    }
  }

  // Returns the position of the first unstable character from `start` on, or else the text's size.
  size_t skip(RawText text, size_t start) const {
    return text.with_chars([&](const auto* chars) {
      for (; start < text.size; start += kBlock) {
        const size_t end = std::min(start + kBlock, text.size);
        if (end >= kBlock && are_common(chars + end - kBlock)) continue;
        for (size_t i = start; i < end; ++i) {
          if (!contains(chars[i])) return i;
        }
      }
      return text.size;
    });
  }

  bool contains(char32_t c) const { return is_stable_[std::min<size_t>(c, is_stable_.size() - 1)]; }

 private:
  static constexpr size_t kBlock = 16;
  // Latin, punctuation, compatibility jamo and Hanja, and Hangul syllables.
  static constexpr std::pair<uint16_t, uint16_t> kCommon[] = {
      {0, 0x02FF}, {0x2002, 0x20BF}, {0x309B, 0x9FFF}, {0xAC00, 0xD7A3}};

  // Written so that the compiler turns it into vector instructions.
  template <typename Char>
  static bool are_common(const Char* chars) {
    if constexpr (sizeof(Char) == 1) {
      return true;
    } else {
      Char common = 1;
      KOTOK_KEEP_AS_LOOP
      for (size_t i = 0; i < kBlock; ++i) {
        Char found = 0;
        for (const auto& [first, last] : kCommon) {
          found |= static_cast<Char>(chars[i] - first) <= static_cast<Char>(last - first);
        }
        common &= found;
      }
      return common;
    }
  }

  std::vector<uint8_t> is_stable_{0};
};

}  // namespace kotok
