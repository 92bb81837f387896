// char.bin: the classes of each character, which decide how unknown words form.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "dictionary_file.h"

namespace kotok {

// The record of one character.
class CharInfo {
 public:
  explicit CharInfo(uint32_t bits) : bits_(bits) {}

  bool shares_class_with(CharInfo other) const { return (bits_ & other.bits_ & 0x3FFFF) != 0; }
  uint32_t default_class() const { return (bits_ >> 18) & 0xFF; }
  uint32_t unknown_length() const { return (bits_ >> 26) & 0xF; }
  bool groups() const { return (bits_ >> 30) & 1; }
  bool always_proposes_unknown() const { return (bits_ >> 31) != 0; }

 private:
  uint32_t bits_;
};

class CharClasses {
 public:
  explicit CharClasses(Bytes char_bin) {
    require(char_bin.size() >= sizeof(uint32_t), "char.bin has no header");
    count_ = read_item<uint32_t>(char_bin.data(), 0);
    require(char_bin.size() == uint64_t{count_} * kNameBytes + (1 + kInfoCount) * sizeof(uint32_t),
            "char.bin is not as long as its header says");
    names_ = char_bin.data() + sizeof(uint32_t);
    infos_ = names_ + count_ * kNameBytes;
    for (char32_t c = 0; c < kInfoCount; ++c) {
      require(info(c).default_class() < count_, "char.bin names an unknown class");
    }
  }

  size_t count() const { return count_; }

  std::u32string name(size_t index) const {
    const char* start = names_ + index * kNameBytes;
    return {start, std::find(start, start + kNameBytes, '\0')};
  }

  CharInfo info(char32_t c) const {
    return CharInfo(read_item<uint32_t>(infos_, c < kInfoCount ? c : 0));
  }

 private:
  static constexpr size_t kNameBytes = 32;
  static constexpr size_t kInfoCount = 0xFFFF;

  size_t count_;
  const char* names_;
  const char* infos_;
};

}  // namespace kotok
