#include "connections.h"

#include <algorithm>
#include <numeric>

namespace kotok {

Connections::Connections(Bytes matrix_bin, const std::vector<double>& usage) {
  constexpr size_t kHeaderBytes = 2 * sizeof(uint16_t);
  require(matrix_bin.size() > kHeaderBytes, "matrix.bin is empty");
  row_length_ = read_item<uint16_t>(matrix_bin.data(), 0);
  left_id_count_ = read_item<uint16_t>(matrix_bin.data(), 1);
  require(
      matrix_bin.size() - kHeaderBytes == uint64_t{row_length_} * left_id_count_ * sizeof(int16_t),
      "matrix.bin is not as long as its header says");

  std::vector<uint16_t> right_ids(row_length_);
  std::iota(right_ids.begin(), right_ids.end(), uint16_t{0});
  std::stable_sort(right_ids.begin(), right_ids.end(),
                   [&](uint16_t a, uint16_t b) { return usage[a] > usage[b]; });
  columns_.resize(row_length_);
  for (Column column = 0; column < row_length_; ++column) columns_[right_ids[column]] = column;

  costs_.reset(new int16_t[row_length_ * left_id_count_]);
  int16_t* cost = costs_.get();
  for (size_t left_id = 0; left_id < left_id_count_; ++left_id) {
    const char* stored = matrix_bin.data() + kHeaderBytes + sizeof(int16_t) * row_length_ * left_id;
    for (const uint16_t right_id : right_ids) *cost++ = read_item<int16_t>(stored, right_id);
  }
  find_extremes();
}

void Connections::find_extremes() {
  cheapest_.assign(row_length_, INT16_MAX);
  dearest_.assign(row_length_, INT16_MIN);
  for (uint16_t left_id = 0; left_id < left_id_count_; ++left_id) {
    const int16_t* costs = row(left_id);
    for (size_t column = 0; column < row_length_; ++column) {
      cheapest_[column] = std::min(cheapest_[column], costs[column]);
      dearest_[column] = std::max(dearest_[column], costs[column]);
    }
  }
  const int32_t lowest = *std::min_element(cheapest_.begin(), cheapest_.end());
  const int32_t highest = *std::max_element(dearest_.begin(), dearest_.end());
  require(highest - lowest + std::max(highest, 0) <= INT16_MAX, "matrix.bin has too wide a range");
}

}  // namespace kotok
