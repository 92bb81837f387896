// matrix.bin: the cost of each pair of neighbours, by the right id of one and the left id of the
// next.
//
// The lattice reads some 30 costs for each byte of text, so the columns are copied into an order
// that brings the frequent ones together. That is 10% faster, for 20 MB in each process.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "dictionary_file.h"

namespace kotok {

class Connections {
 public:
  // Where a right id's costs are in each row.
  using Column = uint16_t;

  // `usage` guesses how often each right id occurs. It decides only the speed.
  Connections(Bytes matrix_bin, const std::vector<double>& usage);

  size_t left_id_count() const { return left_id_count_; }
  size_t right_id_count() const { return columns_.size(); }

  Column column(uint16_t right_id) const { return columns_[right_id]; }
  const int16_t* row(uint16_t left_id) const { return costs_.get() + row_length_ * left_id; }

  // The extremes of a column. Any cost plus the difference of two others fits in 16 bits.
  int32_t cheapest(Column column) const { return cheapest_[column]; }
  int32_t dearest(Column column) const { return dearest_[column]; }

 private:
  void find_extremes();

  size_t left_id_count_;
  size_t row_length_;
  std::vector<Column> columns_;
  std::unique_ptr<int16_t[]> costs_;
  std::vector<int16_t> cheapest_;
  std::vector<int16_t> dearest_;
};

}  // namespace kotok
