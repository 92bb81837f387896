#include "connections.h"

#include <algorithm>
#include <cstdlib>

namespace kotok {

Connections::File::File(Bytes matrix_bin) {
  constexpr size_t kHeaderBytes = 2 * sizeof(uint16_t);
  require(matrix_bin.size() > kHeaderBytes, "matrix.bin is empty");
  right_id_count = read_item<uint16_t>(matrix_bin.data(), 0);
  left_id_count = read_item<uint16_t>(matrix_bin.data(), 1);
  require(matrix_bin.size() - kHeaderBytes ==
              uint64_t{right_id_count} * left_id_count * sizeof(int16_t),
          "matrix.bin is not as long as its header says");
  require(left_id_count + kLanes <= UINT16_MAX && right_id_count * kTileLanes <= UINT16_MAX,
          "matrix.bin has too many ids");
  rows = matrix_bin.data() + kHeaderBytes;
}

Connections::Connections(Bytes matrix_bin, const Lexicon& words, const Lexicon& unknown_words)
    : file_(matrix_bin),
      cost_order_(words, unknown_words, file_.left_id_count, file_.right_id_count),
      tile_size_((file_.right_id_count + 3) / 4 * 4 * kTileLanes),  // whole cache lines
      columns_(file_.right_id_count),
      lanes_(file_.left_id_count, kNoLane),
      tile_is_ready_(cost_order_.tiles.size()),
      row_ids_(file_.left_id_count),
      costs_(tile_size_ * (kCommonScale + cost_order_.tiles.size()) +
             kRowSize * file_.left_id_count),
      common_(costs_.data()),
      tiles_(common_ + tile_size_ * kCommonScale),
      rows_(tiles_ + tile_size_ * cost_order_.tiles.size()) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    columns_[cost_order_.right_ids[i]] = static_cast<Column>(i * kTileLanes);
  }
  for (Lane lane = 0; lane < kCommonLanes; ++lane) lanes_[cost_order_.common[lane]] = lane;
  copy_lanes(cost_order_.common, common_);
  fill_tile(0);  // the end of a chunk reads it too
  end_lane_ = prepare_lane(kEdgeId, std::nullopt);
}

uint16_t Connections::prepare_tile(char32_t c) {
  const auto found = cost_order_.tile_of.find(c);
  const uint16_t index = found == cost_order_.tile_of.end() ? 0 : found->second;
  if (!tile_is_ready_[index]) fill_tile(index);
  return index;
}

Lane Connections::prepare_lane(uint16_t left_id, std::optional<uint16_t> tile) {
  require(left_id < lanes_.size(), "an entry points past the connection matrix");
  if (lanes_[left_id] < kCommonLanes) return lanes_[left_id];
  for (size_t i = 0; tile && i < kTileLanes; ++i) {
    if (cost_order_.tiles[*tile][i] == left_id) return static_cast<Lane>(kCommonLanes + i);
  }
  if (lanes_[left_id] == kNoLane) lanes_[left_id] = add_row(left_id);
  return lanes_[left_id];
}

bool Connections::costs_at_most(uint16_t left_id, uint16_t other, int32_t margin) const {
  if (left_id == other) return margin >= 0;
  const char* row = stored_row(left_id);
  const char* other_row = stored_row(other);
  constexpr size_t kBlock = 128;
  for (size_t start = 0; start < file_.right_id_count; start += kBlock) {
    unsigned is_dearer = 0;  // a loop with no early exit compiles to vector instructions
    for (size_t i = start; i < std::min(start + kBlock, file_.right_id_count); ++i) {
      is_dearer |= read_item<int16_t>(row, i) - read_item<int16_t>(other_row, i) > margin;
    }
    if (is_dearer) return false;
  }
  return true;
}

void Connections::fill_tile(size_t index) {
  copy_lanes(cost_order_.tiles[index], tiles_ + index * tile_size_);
  tile_is_ready_[index] = true;
}

Lane Connections::add_row(uint16_t left_id) {
  const char* stored = stored_row(left_id);
  int16_t* row = rows_ + row_count_ * kRowSize;
  for (size_t i = 0; i < std::min(RowCosts::kCopiedColumns, file_.right_id_count); ++i) {
    row[i] = read_item<int16_t>(stored, cost_order_.right_ids[i]);
  }
  row_ids_[row_count_] = left_id;
  return static_cast<Lane>(kLanes + row_count_++);
}

template <size_t kCount>
void Connections::copy_lanes(const std::array<uint16_t, kCount>& left_ids, int16_t* out) const {
  const char* first_row = stored_row(cost_order_.common[0]);
  std::array<const char*, kCount> rows;
  for (size_t lane = 0; lane < kCount; ++lane) {
    rows[lane] = stored_row(left_ids[lane]);
    int32_t too_wide = 0;
    for (size_t i = 0; i < file_.right_id_count; ++i) {
      const int32_t cost = read_item<int16_t>(rows[lane], i);
      too_wide |= (std::abs(cost) > kMaxCost) |
                  (std::abs(cost - read_item<int16_t>(first_row, i)) > kMaxSpread);
    }
    require(!too_wide, "matrix.bin has too wide a range");
  }
  for (const uint16_t right_id : cost_order_.right_ids) {
    for (const char* row : rows) *out++ = read_item<int16_t>(row, right_id);
  }
}

}  // namespace kotok
