// Text as code points, which is the form that the whole native module uses.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "hints.h"

namespace kotok {

using Text = std::u32string_view;

// A string as CPython stores it: `size` code points of 1, 2 or 4 bytes each.
struct RawText {
  const void* data;
  size_t size;
  size_t char_bytes;

  RawText part(size_t start, size_t end) const {
    return {static_cast<const char*>(data) + start * char_bytes, end - start, char_bytes};
  }

  // Calls `visit` with a pointer to the code points.
  template <typename Visit>
  auto with_chars(Visit&& visit) const {
    if (char_bytes == 1) return visit(static_cast<const uint8_t*>(data));
    if (char_bytes == 2) return visit(static_cast<const uint16_t*>(data));
    return visit(static_cast<const uint32_t*>(data));
  }
};

// The same set as WHITE_SPACE in kotok/text/chunks.py.
inline constexpr auto kWhiteSpace = [] {
  std::array<bool, 0x3001> table{};
  for (size_t c = 0x09; c <= 0x0D; ++c) table[c] = true;
  for (size_t c = 0x1C; c <= 0x20; ++c) table[c] = true;
  for (size_t c = 0x2000; c <= 0x200A; ++c) table[c] = true;
  table[0x85] = table[0xA0] = table[0x1680] = table[0x2028] = table[0x2029] = true;
  table[0x202F] = table[0x205F] = table[0x3000] = true;
  return table;
}();

// This has no branch, because a processor cannot predict where an eojeol ends.
inline bool is_white_space(char32_t c) {
  return kWhiteSpace[c & all_ones_if(c < kWhiteSpace.size())];
}

// Stands in a counted unit where a noun meets its particle, like MARK in kotok/text/marks.py.
constexpr char32_t kMark = 0xFDD0;

inline bool is_line_break(char32_t c) { return c == U'\n' || c == U'\r'; }

inline bool is_surrogate(char32_t c) { return (c & ~char32_t{0x7FF}) == 0xD800; }

struct LoneSurrogate : std::runtime_error {
  LoneSurrogate() : std::runtime_error("a text has a lone surrogate") {}
};

inline void copy_text(RawText text, char32_t* out) {
  const bool has_surrogate = text.with_chars([&](const auto* chars) {
    unsigned found = 0;
    for (size_t i = 0; i < text.size; ++i) {
      out[i] = chars[i];
      found |= is_surrogate(chars[i]);
    }
    return found != 0;
  });
  if (has_surrogate) throw LoneSurrogate();
}

// Calls `visit` with each UTF-8 byte of `c`.
template <typename Visit>
inline void for_each_utf8_byte(char32_t c, Visit&& visit) {
  const auto continuation = [c](int shift) { return 0x80u | ((c >> shift) & 0x3Fu); };
  if (c < 0x80) {
    visit(uint32_t{c});
  } else if (c < 0x800) {
    visit(0xC0u | (c >> 6));
    visit(continuation(0));
  } else if (c < 0x10000) {
    visit(0xE0u | (c >> 12));
    visit(continuation(6));
    visit(continuation(0));
  } else {
    visit(0xF0u | (c >> 18));
    visit(continuation(12));
    visit(continuation(6));
    visit(continuation(0));
  }
}

}  // namespace kotok
