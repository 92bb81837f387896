// Chooses which connection costs lie together in memory. This affects only speed, never a result.
//
// About 30 left ids stand for a whole part of speech, and any word may have them. Each of these
// gets a common lane. Nearly every other left id belongs to a single word. The ids of a
// one-character word get neighbouring lanes in one tile. For a frequent character, words such as
// 으로 get the lanes that are left. So the common lanes and one tile cover nearly every word that
// starts with a given character.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "lexicon.h"

namespace kotok {

constexpr size_t kCommonLanes = 32;
constexpr size_t kTileLanes = 8;
constexpr size_t kLanes = kCommonLanes + kTileLanes;

struct CostOrder {
  using CommonIds = std::array<uint16_t, kCommonLanes>;

  // The dictionary has no frequencies, so they are estimated: a character with many entries is
  // assumed to be frequent.
  CostOrder(const Lexicon& words, const Lexicon& unknown_words, size_t left_id_count,
            size_t right_id_count);

  // Left ids by lane.
  CommonIds common{};
  std::vector<std::array<uint16_t, kTileLanes>> tiles;
  std::unordered_map<char32_t, uint16_t> tile_of;  // tile 0 if absent

  // Right ids by column. The frequent ids come first, and the others are grouped by character.
  std::vector<uint16_t> right_ids;
};

}  // namespace kotok
