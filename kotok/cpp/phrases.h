// Finds the cuts for units that may span several eojeols. Twin of kotok/pre_tokenizers/phrases.py.
#pragma once

#include "lattice.h"
#include "pos_ids.h"
#include "text.h"

namespace kotok {

inline bool is_stop(char32_t c) {
  return c == U'.' || c == U'?' || c == U'!' || c == 0x2026 || c == 0x3002 || c == 0xFF01 ||
         c == 0xFF1F;
}

inline bool is_closer(char32_t c) {
  return c == U'"' || c == U'\'' || c == U')' || c == U']' || c == 0x201D || c == 0x2019 ||
         c == 0x300D || c == 0x300F || c == 0x300B || c == 0x3009;
}

inline bool may_end_sentence(char32_t c) {
  const bool is_typed_jamo = c >= 0x3131 && c <= 0x3163;
  const bool is_final_syllable = c == 0xB2E4 || c == 0xC694 || c == 0xC8E0 || c == 0xAE4C;
  return is_final_syllable || is_typed_jamo || is_stop(c) || c == U'~' || c == U'^' || c == U';';
}

// Calls `cut(position)` wherever a sentence may start.
template <typename Cut>
void for_each_sentence_start(Text chunk, Cut&& cut) {
  for (size_t next = 1; next < chunk.size(); ++next) {
    size_t last = next - 1;
    if (chunk[next] == U' ') {
      while (last > 0 && is_closer(chunk[last])) --last;
      if (may_end_sentence(chunk[last])) cut(next + 1);
    } else if (chunk[last] < 0xAC00 || chunk[last] > 0xD7A3) {
      if (chunk[next] >= 0xAC00 && chunk[next] <= 0xD7A3 && is_stop(chunk[last])) cut(next);
    }
  }
}

inline bool is_particle(Morpheme morpheme) {
  return morpheme.pos_id == pos::kParticle || morpheme.pos_id == pos::kInflectedParticle;
}

// `tag()` returns the morpheme's tag. It is slow, so it is called only when needed.
template <typename Tag>
bool joins_its_particle(Morpheme morpheme, Tag&& tag) {
  const uint16_t id = morpheme.pos_id;
  if (pos::is_inflected(id) || id == pos::kPreanalysis) {
    // These entries are several morphemes in one, and the last morpheme decides.
    Bytes last = tag();
    last = last.substr(last.rfind('+') + 1);
    const auto starts_with = [&](Bytes start) { return last.substr(0, start.size()) == start; };
    return starts_with("E") || starts_with("J") || starts_with("NP") || starts_with("NNB");
  }
  return id == pos::kEnding || id == pos::kParticle || id == pos::kBoundNoun ||
         id == pos::kCounter || id == pos::kPronoun;
}

}  // namespace kotok
