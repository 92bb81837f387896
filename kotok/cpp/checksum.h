// A checksum that is as fast as reading memory, because each process checks 100 MB of dictionary
// before it encodes. It detects accidental damage, not deliberate changes.
#pragma once

#include <array>
#include <cstdint>

#include "dictionary_file.h"

namespace kotok {

inline uint64_t checksum(Bytes file, uint64_t seed) {
  // `mix` is one-to-one in each argument, so a change to one word always changes the checksum.
  const auto mix = [](uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15;
    return sum << 29 | sum >> 35;
  };
  std::array<uint64_t, 8> sums{};
  size_t done = 0;
  for (; file.size() - done >= sizeof(sums); done += sizeof(sums)) {
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] = mix(sums[i], read_item<uint64_t>(file.data() + done, i));
    }
  }
  uint64_t total = mix(mix(1, seed), file.size());
  for (const uint64_t sum : sums) total = mix(total, sum);
  for (const char byte : file.substr(done)) total = mix(total, static_cast<uint8_t>(byte));
  return total;
}

}  // namespace kotok
