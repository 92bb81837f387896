// Turns a text into terms for BM25. Twin of `find_terms` in kotok/analyzers/search_terms.py.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tagger.h"

namespace kotok {

// A list of terms, stored end to end.
struct Terms {
  std::u32string chars;
  std::vector<size_t> ends;

  // Makes a term of the characters that were added since the last term.
  void finish() { ends.push_back(chars.size()); }

  Text operator[](size_t index) const {
    const size_t start = index == 0 ? 0 : ends[index - 1];
    return Text(chars).substr(start, ends[index] - start);
  }
};

class TermRules {
 public:
  // `kinds` has the kind of each code point, as `_kinds` in the twin gives it.
  explicit TermRules(std::string kinds) : kinds_(std::move(kinds)) {}

  // `analysis` must be that of `folded`. Safe from many threads.
  Terms find_terms(Text folded, const Analysis& analysis) const;

 private:
  std::string kinds_;
};

}  // namespace kotok
