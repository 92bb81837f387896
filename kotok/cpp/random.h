// SplitMix64. Twin of kotok/models/random_numbers.py, so a seed gives the same sample in both.
#pragma once

#include <cstdint>

namespace kotok {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // Returns a number from 0 up to, but not including, 1.
  double next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
  }

 private:
  uint64_t state_;
};

}  // namespace kotok
