// matrix.bin: the connection cost of two neighbouring words, by the right id of the first word and
// the left id of the second. The most used costs are copied into the order that CostOrder chooses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cost_order.h"
#include "hints.h"
#include "large_array.h"

namespace kotok {

// Where a right id's costs start in a tile. So it is a multiple of kTileLanes.
using Column = uint16_t;
// The index of a left id's costs. The common lanes come first, and then the lanes of a tile. A left
// id that has no lane gets kLanes plus the index of its row.
using Lane = uint16_t;

// A column's costs in the common lanes start at the column times this number.
constexpr size_t kCommonScale = kCommonLanes / kTileLanes;

// The costs of a left id that has a lane, by column.
struct LaneCosts {
  const int16_t* first;
  size_t scale;

  int32_t operator[](Column column) const { return first[column * scale]; }
};

// The costs of a left id that has no lane, by column.
struct RowCosts {
  // The first columns serve nearly all reads. The others are read from the file.
  static constexpr size_t kCopiedColumns = 1024;

  const int16_t* copied;
  const char* stored;
  const uint16_t* right_ids;

  int32_t operator[](Column column) const {
    const size_t index = column / kTileLanes;
    if (KOTOK_LIKELY(index < kCopiedColumns)) return copied[index];
    return read_item<int16_t>(stored, right_ids[index]);
  }
};

class Connections {
 public:
  // Limits on the costs in lanes, and on their distance from lane 0. They keep sums in 16 bits.
  static constexpr int32_t kMaxCost = 10'500;
  static constexpr int32_t kMaxSpread = 11'500;

  Connections(Bytes matrix_bin, const Lexicon& words, const Lexicon& unknown_words);

  // Returns the index of the tile for the words that start with `c`. Fills the tile on first use.
  uint16_t prepare_tile(char32_t c);
  // Returns the lane of a left id. If it has none, it gets a row on first use.
  Lane prepare_lane(uint16_t left_id, std::optional<uint16_t> tile);

  Column column(uint16_t right_id) const {
    require(right_id < columns_.size(), "an entry points past the connection matrix");
    return columns_[right_id];
  }
  // What a chunk's first word connects to, and its last word.
  Column start_column() const { return columns_[kEdgeId]; }
  Lane end_lane() const { return end_lane_; }

  // Whether, after every right id, connecting to `left_id` costs at most `margin` more than
  // connecting to `other`.
  bool costs_at_most(uint16_t left_id, uint16_t other, int32_t margin) const;

  const int16_t* common() const { return common_; }
  const int16_t* tile(size_t index) const { return tiles_ + index * tile_size_; }

  LaneCosts in_lane(Lane lane, size_t tile_index) const {
    // These are bit operations, because a processor cannot predict which kind of lane comes next.
    const uint32_t is_common = all_ones_if(lane < kCommonLanes);
    const auto in_tile = static_cast<size_t>(tile(tile_index) - common_) - kCommonLanes;
    return {common_ + (in_tile & ~is_common) + lane, 1 + ((kCommonScale - 1) & is_common)};
  }

  RowCosts in_row(Lane lane) const {
    const size_t row = lane - kLanes;
    return {rows_ + row * kRowSize, stored_row(row_ids_[row]), cost_order_.right_ids.data()};
  }

 private:
  static constexpr uint16_t kEdgeId = 0;
  static constexpr Lane kNoLane = UINT16_MAX;
  // With one cache line more, the busy starts of all rows do not compete for the same cache sets.
  static constexpr size_t kRowSize = RowCosts::kCopiedColumns + 32;

  struct File {
    explicit File(Bytes matrix_bin);
    size_t right_id_count;
    size_t left_id_count;
    const char* rows;
  };

  const char* stored_row(size_t left_id) const {
    return file_.rows + sizeof(int16_t) * file_.right_id_count * left_id;
  }
  void fill_tile(size_t index);
  Lane add_row(uint16_t left_id);
  template <size_t kCount>
  void copy_lanes(const std::array<uint16_t, kCount>& left_ids, int16_t* out) const;

  File file_;
  CostOrder cost_order_;
  size_t tile_size_;
  std::vector<Column> columns_;
  std::vector<Lane> lanes_;  // by left id: its common lane or its row, or else kNoLane
  std::vector<bool> tile_is_ready_;
  std::vector<uint16_t> row_ids_;  // left ids by row
  size_t row_count_ = 0;
  LargeArray<int16_t> costs_;  // holds the next three, in this order
  int16_t* common_;
  int16_t* tiles_;
  int16_t* rows_;
  Lane end_lane_;
};

}  // namespace kotok
