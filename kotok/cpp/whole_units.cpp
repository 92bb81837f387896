#include "model.h"

namespace kotok {

void WholeUnits::encode(const Units& units, Scratch&, std::vector<TokenId>& ids) const {
  for (Text unit : units) {
    const uint32_t whole = trie_.find(unit);
    if (whole != kAbsent || !(vocabulary_.has_bytes() || is_white_space(unit.back()))) {
      vocabulary_.append(whole, unit[0], ids);
      continue;
    }
    const uint32_t with_space = unit[0] == U' ' ? trie_.find(unit.substr(0, 2)) : kAbsent;
    if (with_space != kAbsent) {
      vocabulary_.append(with_space, unit[0], ids);
      unit.remove_prefix(2);
    }
    for (size_t i = 0; i < unit.size(); ++i) {
      vocabulary_.append(trie_.find(unit.substr(i, 1)), unit[i], ids);
    }
  }
}

}  // namespace kotok
