// matrix.bin: the connection cost of two neighbouring words, by the right id of the first word and
// the left id of the second. The most used costs are copied into the order that CostOrder chooses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "large_array.h"
#include "cost_order.h"

namespace kotok {

// The index of a right id's costs.
using Column = uint16_t;
// The index of a left id's costs. The common lanes come first, and then the lanes of a tile. A left
// id that has no lane gets kLanes plus the id.
using Lane = uint16_t;

class Connections {
 public:
  // Limits on the costs in lanes, and on their distance from lane 0. They keep sums in 16 bits.
  static constexpr int32_t kMaxCost = 10'500;
  static constexpr int32_t kMaxSpread = 11'500;

  Connections(Bytes matrix_bin, const Lexicon& words, const Lexicon& unknown_words);

  // Returns the index of the tile for the words that start with `c`. Fills the tile on first use.
  uint16_t prepare_tile(char32_t c);

  Column column(uint16_t right_id) const {
    require(right_id < columns_.size(), "an entry points past the connection matrix");
    return columns_[right_id];
  }
  Lane lane(uint16_t left_id, std::optional<uint16_t> tile = std::nullopt) const;

  // Both arrays are ordered by column. Each column has kCommonLanes costs, or kTileLanes costs.
  const int16_t* common() const { return costs_.data(); }
  const int16_t* tile(size_t index) const { return costs_.data() + tile_offset(index); }

  // Reads the cost from the file, for a left id that has no lane.
  int32_t stored_cost(Column column, Lane lane) const {
    return read_item<int16_t>(stored_row(lane - kLanes), cost_order_.right_ids[column]);
  }

 private:
  struct File {
    explicit File(Bytes matrix_bin);
    size_t right_id_count;
    size_t left_id_count;
    const char* rows;
  };

  const char* stored_row(size_t left_id) const {
    return file_.rows + sizeof(int16_t) * file_.right_id_count * left_id;
  }
  size_t tile_offset(size_t index) const {
    return padded_columns_ * (kCommonLanes + index * kTileLanes);
  }
  template <size_t kCount>
  void copy_lanes(const std::array<uint16_t, kCount>& left_ids, int16_t* out) const;

  File file_;
  CostOrder cost_order_;
  size_t padded_columns_;
  std::vector<Column> columns_;
  std::vector<Lane> lanes_;
  std::vector<bool> tile_is_ready_;
  LargeArray<int16_t> costs_;
};

}  // namespace kotok
