// A decomposer's table: the strings that the model sees in place of some characters.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "text.h"

namespace kotok {

class Spellings {
 public:
  explicit Spellings(const std::map<char32_t, std::u32string>& table) {
    for (const auto& [c, spelling] : table) {
      if (c > 0x10FFFF || spelling.empty()) throw std::invalid_argument("a spelling is invalid");
      starts_.resize(size_t{c} + 1, static_cast<uint32_t>(characters_.size()));
      characters_ += spelling;
    }
    starts_.push_back(static_cast<uint32_t>(characters_.size()));
  }

  void append(char32_t c, std::u32string& out) const {
    if (size_t{c} + 1 >= starts_.size() || starts_[c] == starts_[c + 1]) {
      out.push_back(c);
      return;
    }
    for (uint32_t i = starts_[c]; i < starts_[c + 1]; ++i) out.push_back(characters_[i]);
  }

 private:
  // The spelling of c lies between starts_[c] and starts_[c + 1].
  std::vector<uint32_t> starts_;
  std::u32string characters_;
};

}  // namespace kotok
