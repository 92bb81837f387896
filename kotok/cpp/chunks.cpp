#include "chunks.h"

#include "hangul.h"

namespace kotok {

void SeenChunk::read(Text chunk) {
  text_.resize(chunk.size());
  char32_t* seen = text_.data();
  // The first loop compiles to vector instructions. The second loop, which replaces white space,
  // NUL and U+FFFF, is seldom needed.
  unsigned has_jamo = 0, may_hide = 0;
  for (size_t i = 0; i < chunk.size(); ++i) {
    const char32_t c = seen[i] = chunk[i];
    has_jamo |= is_conjoining_jamo(c);
    may_hide |= (c < U' ') | (c - 0x85 <= 0x3000 - 0x85) | (c == 0xFFFF);
  }
  for (size_t i = 0; may_hide && i < chunk.size(); ++i) {
    if (is_white_space(seen[i])) seen[i] = U' ';
    if (seen[i] == 0 || seen[i] == 0xFFFF) seen[i] = kStandIn;
  }
  has_moved_ = has_jamo;
  if (has_jamo) join_syllables();
}

void SeenChunk::join_syllables() {
  const size_t old_size = text_.size();
  sources_.clear();
  for (size_t i = 0; i < old_size; ++i) {
    const size_t size = sources_.size();
    if (const char32_t joined = size > 0 ? join_hangul(text_[size - 1], text_[i]) : 0) {
      text_[size - 1] = joined;
    } else {
      text_[size] = text_[i];
      sources_.push_back(static_cast<uint16_t>(i));
    }
  }
  text_.resize(sources_.size());
  sources_.push_back(static_cast<uint16_t>(old_size));
}

}  // namespace kotok
