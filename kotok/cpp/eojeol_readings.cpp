#include "eojeol_readings.h"

#include <algorithm>
#include <initializer_list>

#include "buffers.h"
#include "hangul.h"

namespace kotok {

namespace {

constexpr int kEntryBits = 16;  // 2 MB for each thread
// At the end of a text, MeCab-ko would read a last 의 as part of a noun.
constexpr Text kNextWord = U" 것";

bool starts_with_any(Bytes tag, std::initializer_list<Bytes> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](Bytes prefix) { return tag.substr(0, prefix.size()) == prefix; });
}

uint8_t traits_of(Bytes tag) {
  if (tag == "UNKNOWN") return kUnknown;
  if (tag == "XPN" || tag == "MM") return kOpensCompound;
  if (starts_with_any(tag, {"XSV", "XSA"})) return kVerbSuffix | kGrammatical | kMayFollow;
  if (starts_with_any(tag, {"J", "E", "VCP"})) return kGrammatical | kMayFollow;
  if (starts_with_any(tag, {"XSN", "VX"})) return kMayFollow;
  if (starts_with_any(tag, {"NNB"})) return kNoun | kMayFollow;
  return starts_with_any(tag, {"N"}) ? kNoun : 0;
}

}  // namespace

const uint8_t* EojeolReadings::read(const Dictionary& dictionary, Text eojeol) {
  if (eojeol.size() > kMaxKeptChars) return analyze(dictionary, eojeol);
  decltype(Entry::eojeol) key{};
  uint64_t hash = 0;
  for (size_t i = 0; i < eojeol.size(); ++i) {
    if (!is_syllable(eojeol[i])) return analyze(dictionary, eojeol);
    key[i] = static_cast<char16_t>(eojeol[i]);
    hash = (hash ^ eojeol[i]) * 0x9E3779B97F4A7C15u;
  }
  if (!entries_) entries_.emplace(size_t{1} << kEntryBits);
  Entry& entry = (*entries_)[hash >> (64 - kEntryBits)];
  if (entry.eojeol != key) {
    std::copy_n(analyze(dictionary, eojeol), eojeol.size(), entry.traits.begin());
    entry.eojeol = key;
  }
  return entry.traits.data();
}

// Looking up a tag is slow. But all tags of one POS id have the same traits, with two exceptions.
uint8_t EojeolReadings::traits_by_tag(size_t index, uint16_t pos_id) {
  if (pos_id == pos::kOtherInflected || pos_id == pos::kPreanalysis) {
    return traits_of(analyzer_.tag(index));
  }
  if (pos_id >= traits_by_pos_id_.size()) traits_by_pos_id_.resize(pos_id + 1);
  std::optional<uint8_t>& traits = traits_by_pos_id_[pos_id];
  if (!traits) traits = traits_of(analyzer_.tag(index));
  return *traits;
}

const uint8_t* EojeolReadings::analyze(const Dictionary& dictionary, Text eojeol) {
  const bool is_same_size = probe_.size() == eojeol.size() + kNextWord.size();
  if (is_same_size && Text(probe_).substr(0, eojeol.size()) == eojeol) return traits_.data();
  probe_.assign(eojeol).append(kNextWord);
  uint8_t* traits = room_for(traits_, probe_.size());
  const std::vector<Morpheme>& path = analyzer_.analyze(dictionary, probe_, MecabRules::kPlain);
  for (size_t i = 0; i < path.size() && path[i].start < eojeol.size(); ++i) {
    const auto [start, end, pos_id, rank] = path[i];
    uint8_t trait = traits_by_tag(i, pos_id);
    if (end - start > 1) trait |= kHasSeveralChars | (trait & kNoun ? kOpensCompound : 0);
    std::fill(traits + start, traits + end, trait);
    traits[start] |= kStartsHere;
  }
  return traits;
}

}  // namespace kotok
