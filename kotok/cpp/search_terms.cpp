#include "search_terms.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "hangul.h"

namespace kotok {

namespace {

// The kind of each character of a text, as one ASCII character.
using Kinds = std::string_view;

constexpr char kDigit = '0', kLetter = 'a', kHangul = 'H', kUnspaced = 'U', kSign = '+';
constexpr char kOther = '?';
constexpr size_t kMaxSigns = 2;
constexpr size_t kMinJoinedDigits = 7;

// A number, a run of letters, or one character of Hangul or of an unspaced script.
struct Item {
  size_t start;
  size_t end;
  char kind;

  bool is_run() const { return kind == kDigit || kind == kLetter; }
};

bool starts_with_any(Bytes tag, std::initializer_list<Bytes> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](Bytes start) { return tag.substr(0, start.size()) == start; });
}

bool gives_stem(Bytes tag) {
  return starts_with_any(tag, {"N", "VV", "VA", "VCN", "XR", "M", "IC", "UN"});
}

bool gives_syllables(Bytes tag) { return starts_with_any(tag, {"NNG", "NNP", "XR", "UN"}); }

bool is_grammar(Bytes tag) { return starts_with_any(tag, {"J", "E", "XSV", "XSA", "VCP", "VX"}); }

void append_without_spaces(Text text, std::u32string& chars) {
  for (const char32_t c : text) {
    if (!is_white_space(c)) chars += c;
  }
}

void append_decoded(Bytes utf8, std::u32string& chars) {
  for (size_t i = 0; i < utf8.size();) {
    const auto lead = static_cast<uint8_t>(utf8[i++]);
    const int continuations = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    char32_t c = continuations == 0 ? lead : lead & (0x3F >> continuations);
    for (int n = 0; n < continuations && i < utf8.size(); ++n) c = c << 6 | (utf8[i++] & 0x3F);
    if (!is_white_space(c)) chars += c;
  }
}

void add_stems(const Analysis& analysis, Terms& terms) {
  for (const TaggedMorpheme& morpheme : analysis.morphemes) {
    if (!gives_stem(morpheme.tag)) continue;
    const size_t stem_start = terms.chars.size();
    if (morpheme.stem.empty()) {
      append_without_spaces(analysis.form(morpheme), terms.chars);
    } else {
      append_decoded(morpheme.stem, terms.chars);
    }
    if (morpheme.is_verbal()) terms.chars += U'다';
    terms.finish();
    const size_t stem_end = terms.chars.size();

    for (size_t i = 0; i < morpheme.part_count; ++i) {
      append_without_spaces(analysis.form(analysis.parts[morpheme.first_part + i]), terms.chars);
      terms.finish();
    }
    if (!gives_syllables(morpheme.tag)) continue;
    for (size_t i = stem_start; i < stem_end; ++i) {
      const char32_t c = terms.chars[i];
      if (!is_syllable(c)) continue;
      terms.chars += c;
      terms.finish();
    }
  }
}

size_t run_end(Kinds kinds, size_t position, char kind) {
  return std::min(kinds.find_first_not_of(kind, position), kinds.size());
}

size_t number_end(Kinds kinds, size_t start) {
  size_t end = run_end(kinds, start, kDigit);
  while (kinds.substr(end, 4) == ",000" && kinds.substr(end + 4, 1) != "0") end += 4;
  while (kinds.substr(end, 2) == ".0") end = run_end(kinds, end + 1, kDigit);
  return end;
}

std::vector<Item> find_items(Kinds kinds) {
  std::vector<Item> items;
  items.reserve(kinds.size());
  for (size_t start = 0, end = 0; start < kinds.size(); start = end) {
    const char kind = kinds[start];
    end = start + 1;
    if (kind == kDigit) {
      end = number_end(kinds, start);
    } else if (kind == kLetter) {
      end = run_end(kinds, start, kLetter);
    } else if (kind != kHangul && kind != kUnspaced) {
      continue;
    }
    items.push_back({start, end, kind});
  }
  return items;
}

// Adds the terms that come from the items of one text.
class ItemTerms {
 public:
  ItemTerms(Text folded, Kinds kinds, Terms& terms)
      : folded_(folded), kinds_(kinds), items_(find_items(kinds)), terms_(terms) {}

  void add_items() {
    for (size_t i = 0; i < items_.size(); ++i) {
      const Item& item = items_[i];
      if (item.kind == kHangul) continue;
      add_joined(i, i + 1);
      if (item.kind == kLetter && item.end - item.start > 1) add_joined(i, i + 1);
      const Text text = text_of(item);
      if (std::count(text.begin(), text.end(), U'.') > 1) {
        for (const char32_t c : text) {
          if (c == U'.') {
            terms_.finish();
          } else if (c != U',') {
            terms_.chars += c;
          }
        }
        terms_.finish();
      }
      const size_t signs = run_end(kinds_.substr(item.end, kMaxSigns), 0, kSign);
      if (item.is_run() && signs > 0) {
        append(item);
        terms_.chars += folded_.substr(item.end, signs);
        terms_.finish();
      }
    }
  }

  void add_codes() {
    for (size_t first = 0, end = 0; first < items_.size(); first = end) {
      end = first + 1;
      if (!items_[first].is_run()) continue;
      while (end < items_.size() && items_[end].is_run() &&
             (gap_before(end).empty() || gap_before(end) == "-")) {
        ++end;
      }
      add_code(first, end);
    }
  }

  void add_bigrams(const Analysis& analysis) {
    std::vector<uint8_t> in_grammar(folded_.size());
    for (const TaggedMorpheme& morpheme : analysis.morphemes) {
      if (!is_grammar(morpheme.tag)) continue;
      std::fill(in_grammar.data() + morpheme.start, in_grammar.data() + morpheme.end, uint8_t{1});
    }
    for (size_t i = 1; i < items_.size(); ++i) {
      const Item &left = items_[i - 1], &right = items_[i];
      const int grammar_count = in_grammar[left.start] + in_grammar[right.start];
      const Kinds gap = gap_before(i);
      const bool is_bigram =
          gap.empty() ? grammar_count < 2 : grammar_count == 0 && joins(left, gap, right);
      if (is_bigram) add_joined(i - 1, i + 1);
    }
  }

 private:
  static bool joins(const Item& left, Kinds gap, const Item& right) {
    const bool is_mark = gap == "-" || gap == "." || gap == "/";
    if (left.kind == kDigit && right.kind == kDigit) return false;
    if (left.kind == kLetter && right.kind == kLetter) return is_mark;
    return is_mark || gap.find_first_not_of(' ') == Kinds::npos;
  }

  // The code is the items from `first` up to `end`.
  void add_code(size_t first, size_t end) {
    size_t segment = first, chars = 0;
    bool is_numeric = true, has_hyphen = false;
    for (size_t i = first; i < end; ++i) {
      const Text text = text_of(items_[i]);
      chars += text.size() - static_cast<size_t>(std::count(text.begin(), text.end(), U','));
      is_numeric = is_numeric && items_[i].kind == kDigit;
      const bool is_last = i + 1 == end;
      if (!is_last && gap_before(i + 1).empty()) continue;
      if (i + 1 - segment > 2) add_joined(segment, i + 1);
      segment = i + 1;
      has_hyphen = has_hyphen || !is_last;
    }
    const bool is_long = is_numeric ? chars >= kMinJoinedDigits : end - first > 2;
    if (has_hyphen && is_long) add_joined(first, end);
  }

  Text text_of(const Item& item) const { return folded_.substr(item.start, item.end - item.start); }

  Kinds gap_before(size_t index) const {
    const size_t start = items_[index - 1].end;
    return kinds_.substr(start, items_[index].start - start);
  }

  // Leaves out the commas of a number.
  void append(const Item& item) {
    for (const char32_t c : text_of(item)) {
      if (c != U',') terms_.chars += c;
    }
  }

  void add_joined(size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) append(items_[i]);
    terms_.finish();
  }

  Text folded_;
  Kinds kinds_;
  std::vector<Item> items_;
  Terms& terms_;
};

}  // namespace

Terms TermRules::find_terms(Text folded, const Analysis& analysis) const {
  std::string kinds(folded.size(), kOther);
  for (size_t i = 0; i < folded.size(); ++i) {
    if (folded[i] < kinds_.size()) kinds[i] = kinds_[folded[i]];
  }
  Terms terms;
  terms.chars.reserve(3 * folded.size());
  terms.ends.reserve(2 * folded.size());
  add_stems(analysis, terms);
  ItemTerms item_terms(folded, kinds, terms);
  item_terms.add_items();
  item_terms.add_codes();
  item_terms.add_bigrams(analysis);
  return terms;
}

}  // namespace kotok
