// Decides which connection costs lie together in memory. It decides only the speed.
//
// Some 30 left ids stand for a whole part of speech, and any word may have them: each gets a
// common lane. Nearly all others belong to one word. Those of a one-character word get lanes side
// by side in one tile, so that the common lanes and one tile serve nearly every word that starts at
// a character.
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

  // No frequencies come with the dictionary, so they are guessed: a character with many entries is
  // a frequent one.
  CostOrder(const Lexicon& words, const Lexicon& unknown_words, size_t left_id_count,
         size_t right_id_count);

  // Left ids by lane.
  CommonIds common{};
  std::vector<std::array<uint16_t, kTileLanes>> tiles;
  std::unordered_map<char32_t, uint16_t> tile_of;  // tile 0 if absent

  // By column: first the frequent ones, then those of one character after another.
  std::vector<uint16_t> right_ids;
};

}  // namespace kotok
