// Divides a text into the chunks that an analyzer gets. Twin of kotok/text/chunks.py.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "hints.h"
#include "text.h"

namespace kotok {

// The analyzer sees this in place of NUL and U+FFFF.
constexpr char32_t kStandIn = U'\1';

template <typename Char>
size_t gap_end(const Char* text, size_t size, size_t position) {
  while (position < size && is_white_space(text[position])) ++position;
  return position;
}

// A chunk takes as many whole words of one line as fit. A longer word is cut at the limit.
template <typename Char>
size_t chunk_end(const Char* text, size_t size, size_t start, size_t chunk_chars) {
  const size_t limit = std::min(size, start + chunk_chars);
  size_t line_end = start;
  for (constexpr size_t kBlock = 16; line_end + kBlock <= limit; line_end += kBlock) {
    Char breaks = 0;  // a loop with no early exit compiles to vector instructions
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kBlock; ++i) {
      breaks |= static_cast<Char>(text[line_end + i] <= Char{'\r'});
    }
    if (breaks && std::any_of(text + line_end, text + line_end + kBlock, is_line_break)) break;
  }
  while (line_end < limit && !is_line_break(text[line_end])) ++line_end;
  for (size_t end = line_end; end > start; --end) {
    if (!is_white_space(text[end - 1]) && (end == size || is_white_space(text[end]))) return end;
  }
  return limit;
}

// Calls `visit(start, chunk)` for each chunk of `text`.
template <typename Visit>
void for_each_chunk_of(Text text, size_t chunk_chars, Visit&& visit) {
  size_t start = gap_end(text.data(), text.size(), 0);
  while (start < text.size()) {
    const size_t end = chunk_end(text.data(), text.size(), start, chunk_chars);
    visit(start, text.substr(start, end - start));
    start = gap_end(text.data(), text.size(), end);
  }
}

// What an analyzer sees of a chunk: composed Hangul, no NUL, and U+0020 for all white space.
class SeenChunk {
 public:
  void read(Text chunk);

  Text text() const { return text_; }

  // Returns the position in the chunk of a position in `text()`, or of its end.
  size_t source(size_t position) const { return has_moved_ ? sources_[position] : position; }

 private:
  void join_syllables();

  std::u32string text_;
  bool has_moved_ = false;
  std::vector<uint16_t> sources_;
};

}  // namespace kotok
