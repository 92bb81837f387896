// Joins neighbouring nouns into one unit where they spell a piece. Twin of kotok/text/compounds.py,
// kotok/pre_tokenizers/compounds.py and kotok/core/engines/compounds.py.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "buffers.h"
#include "piece_trie.h"
#include "pos_ids.h"
#include "text.h"
#include "units.h"

namespace kotok {

// Whether only the tag can tell if a morpheme is a noun.
inline bool has_mixed_tags(uint16_t id) {
  return (id == pos::kOtherInflected) | (id == pos::kPreanalysis) |
         (id == pos::kInflectedNounSuffix);
}

// These are bit operations, because a processor cannot predict the conditions.
inline bool may_be_noun(uint16_t id) {
  return (id == pos::kCompound) | ((id >= pos::kCommonNoun) & (id <= pos::kNumeral)) |
         ((id >= pos::kHanja) & (id <= pos::kNumber)) | (id == pos::kPrefix) |
         (id == pos::kNounSuffix) | has_mixed_tags(id);
}

inline bool is_noun_tag(Bytes tag) {
  constexpr Bytes kTags[] = {"NNG", "NNP", "NNB", "NNBC", "NR", "NP",
                             "SL",  "SH",  "SN",  "XPN",  "XSN"};
  return std::find(std::begin(kTags), std::end(kTags), tag) != std::end(kTags);
}

// The indexes of the units that are a noun right after a noun, in order.
using FollowingNouns = std::vector<size_t>;

class Compounds {
 public:
  explicit Compounds(const Pieces& pieces) : trie_(Vocabulary(pieces, {0, 0})) {}

  // From the left, the longest compound becomes one unit. The result refers to `bounds`.
  Units join(const Units& units, const FollowingNouns& following,
             std::vector<size_t>& bounds) const {
    const char32_t* text = units.text().data();
    const auto offset = [&](const char32_t* place) { return static_cast<size_t>(place - text); };
    const auto end_of = [&](size_t unit) { return offset(units[unit].data()) + units[unit].size(); };
    size_t* ends = room_for(bounds, units.size() + 1);
    size_t count = 0, unit = 0;
    ends[0] = 0;
    for (size_t i = 0; i < following.size(); ++i) {
      for (; unit + 1 < following[i]; ++unit) ends[++count] = end_of(unit);
      while (i + 1 < following.size() && following[i + 1] == following[i] + 1) ++i;
      const Text run(text, end_of(following[i]));
      for (; unit < following[i]; ++unit) {
        const Text rest = run.substr(ends[count]);
        size_t last = unit;
        trie_.for_each_match(rest, 0, [&](uint32_t piece, uint32_t size) {
          const size_t end = ends[count] + size;
          while (end_of(last) < end) ++last;
          if (piece != kAbsent && end_of(last) == end) unit = last;
        });
        ends[++count] = end_of(unit);
      }
    }
    for (; unit < units.size(); ++unit) ends[++count] = end_of(unit);
    return {text, ends, count};
  }

 private:
  PieceTrie trie_;
};

// Makes each run of nouns one unit, with a mark between its morphemes, for counting. The result
// refers to `marked` and `bounds`.
inline Units mark_runs(const Units& units, const FollowingNouns& following, std::u32string& marked,
                       std::vector<size_t>& bounds) {
  marked.clear();
  bounds.clear();
  auto next = following.begin();
  for (size_t unit = 0; unit < units.size(); ++unit) {
    if (next != following.end() && *next == unit) {
      marked.push_back(kMark);
      ++next;
    } else {
      bounds.push_back(marked.size());
    }
    marked += units[unit];
  }
  bounds.push_back(marked.size());
  return {marked.data(), bounds};
}

}  // namespace kotok
