// Finds the cuts for units that may span several eojeols. Twin of kotok/pre_tokenizers/phrases.py.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "hangul.h"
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

// What each character can be, before a place and after it. A sentence can start at a place only if
// a bit is set on both sides. That is rare, so a processor predicts the test.
class SentenceEdges {
 public:
  static constexpr uint8_t kAtSpace = 1;
  static constexpr uint8_t kAtStop = 2;

  SentenceEdges() {
    for (char32_t c = 0; c < roles_.size(); ++c) {
      const int before = kAtSpace * (is_closer(c) || may_end_sentence(c)) | kAtStop * is_stop(c);
      const int after = kAtSpace * (c == U' ') | kAtStop * is_syllable(c);
      roles_[c] = static_cast<uint8_t>(before | after << 2);
    }
  }

  uint32_t roles(char32_t c) const { return roles_[std::min<size_t>(c, roles_.size() - 1)]; }
  static uint32_t shared(uint32_t last_roles, uint32_t next_roles) {
    return last_roles & next_roles >> 2;
  }

 private:
  std::array<uint8_t, 0x10000> roles_;
};

inline const SentenceEdges kSentenceEdges;

// Calls `cut(position)` wherever a sentence may start.
template <typename Cut>
void for_each_sentence_start(Text chunk, Cut&& cut) {
  uint32_t last_roles = 0;
  for (size_t next = 0; next < chunk.size(); ++next) {
    const uint32_t roles = kSentenceEdges.roles(chunk[next]);
    const uint32_t edge = SentenceEdges::shared(std::exchange(last_roles, roles), roles);
    if (KOTOK_LIKELY(edge == 0)) continue;
    if (edge == SentenceEdges::kAtStop) {
      cut(next);
      continue;
    }
    size_t last = next - 1;
    while (last > 0 && is_closer(chunk[last])) --last;
    if (may_end_sentence(chunk[last])) cut(next + 1);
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
