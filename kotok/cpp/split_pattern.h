// Matches the split patterns of `gpt` and `gpt-phrases`. Twin of kotok/pre_tokenizers/gpt.py.
#pragma once

#include <algorithm>
#include <array>

#include "unicode_classes.h"

namespace kotok {

class SplitPattern {
 public:
  using Ranges = UnicodeClasses::Ranges;

  SplitPattern(bool has_phrases, const Ranges& letters, const Ranges& combining_marks,
               const Ranges& numbers, const Ranges& white_space)
      : has_phrases_(has_phrases) {
    classes_.set(letters, kLetter);
    classes_.set(combining_marks, kCombining);
    classes_.set(numbers, kNumber);
    classes_.set(white_space, kOtherWhite);
    classes_.set({{U' ', U' '}}, kSpace);
    classes_.set({{U'\n', U'\n'}, {U'\r', U'\r'}}, kLineBreak);
    classes_.set({{U'\'', U'\''}}, kApostrophe);
    for (unsigned next = 1; next < next_states_.size(); next *= 2) {
      for (unsigned state = 0; state < kUnsure; state += kStateBits) {
        next_states_[next] |= uint64_t{next_state(State(state), next)} << state;
      }
    }
  }

  // Writes the bounds of the units that start from `start` up to `limit`. Returns how many units
  // there are. `bounds` needs room for `limit - start + 1` positions.
  size_t find_units(Text text, size_t start, size_t limit, size_t* bounds) const {
    size_t count = 0;
    while (start < limit) {
      // A processor cannot predict where a word ends. So a state machine finds the common units
      // with no branch. It leaves the unit at which it stops to `unit_end`.
      uint64_t state = kDigit;
      for (size_t i = start; i < limit && state != kUnsure; ++i) {
        state = next_states_[classes_.of(text[i])] >> state & kStateMask;
        bounds[count] = i;
        count += state < kLetters;
      }
      start = unit_end(text, bounds[count - 1]);
    }
    bounds[count] = start;
    return count;
  }

  // Returns a position from `size` on where the text can be cut without changing its units, or
  // else the end of the text. It looks only after numbers and letters, where that is easy to tell.
  size_t part_end(RawText text, size_t size) const {
    const uint8_t goes_on = has_phrases_ ? kLetter | kCombining | kSpace : kLetter;
    return text.with_chars([&](const auto* chars) {
      for (size_t end = std::max<size_t>(size, 1); end < text.size; ++end) {
        const uint8_t last = classes_.of(chars[end - 1]), next = classes_.of(chars[end]);
        if (last == kNumber || (last == kLetter && !(next & goes_on))) return end;
      }
      return text.size;
    });
  }

 private:
  static constexpr uint8_t kLetter = 1, kNumber = 2;
  static constexpr uint8_t kSpace = 4, kLineBreak = 8, kOtherWhite = 16;
  static constexpr uint8_t kCombining = 32, kApostrophe = 64, kOtherSymbol = 128;
  static constexpr uint8_t kWhite = kSpace | kLineBreak | kOtherWhite;
  static constexpr uint8_t kSymbol = kCombining | kApostrophe | kOtherSymbol;

  // What the unit holds so far. A state is also where its bits are in an item of `next_states_`.
  static constexpr unsigned kStateBits = 6, kStateMask = (1 << kStateBits) - 1;
  enum State : unsigned {
    // One character, so a unit has just started:
    kDigit = 0 * kStateBits,
    kOneLetter = 1 * kStateBits,
    kOneSymbol = 2 * kStateBits,
    kOneApostrophe = 3 * kStateBits,
    kOneSpace = 4 * kStateBits,
    kOneOtherWhite = 5 * kStateBits,
    // Several characters:
    kLetters = 6 * kStateBits,
    kSymbols = 7 * kStateBits,
    kSymbolsAndBreaks = 8 * kStateBits,
    kUnsure = 9 * kStateBits,
  };

  static State first_state(unsigned first) {
    if (first == kLetter) return kOneLetter;
    if (first == kNumber) return kDigit;
    if (first == kApostrophe) return kOneApostrophe;
    if (first == kSpace) return kOneSpace;
    return first & kSymbol ? kOneSymbol : kOneOtherWhite;
  }

  // `next` is the class of the next character.
  State next_state(State state, unsigned next) const {
    switch (state) {
      case kOneLetter:
      case kLetters:
        if (next == kLetter) return kLetters;
        if (has_phrases_ && (next == kSpace || next == kCombining)) return kUnsure;
        break;
      case kOneApostrophe:
      case kOneSymbol:
        if (next == kLetter) return state == kOneApostrophe ? kUnsure : kLetters;
        [[fallthrough]];
      case kSymbols:
        if (next & kSymbol) return kSymbols;
        [[fallthrough]];
      case kSymbolsAndBreaks:
        if (next == kLineBreak) return has_phrases_ ? kUnsure : kSymbolsAndBreaks;
        break;
      case kOneSpace:
        if (next == kLetter) return kLetters;
        if (next & kSymbol) return kSymbols;
        if (next & kWhite) return kUnsure;
        break;
      case kOneOtherWhite:
      case kUnsure:
        return kUnsure;
      case kDigit:
        break;
    }
    return first_state(next);
  }

  // Returns the end of the match at `start`. The blocks below are the pattern's alternatives.
  size_t unit_end(Text text, size_t start) const {
    const uint8_t first = classes_.of(text[start]), second = classes_.at(text, start + 1);
    if (first == kApostrophe) {
      if (const size_t size = contraction_size(text, start + 1)) return start + 1 + size;
    }
    if (first == kLetter) return letters_end(text, start + 1);
    if (first == kNumber) return start + 1;
    if (second == kLetter && first != kLineBreak) return letters_end(text, start + 2);

    if ((first & kSymbol) || (first == kSpace && (second & kSymbol))) {
      const size_t end = classes_.run_end(text, start + 1, kSymbol);
      if (has_phrases_) return end + (classes_.at(text, end) == kLineBreak);
      return classes_.run_end(text, end, kLineBreak);
    }

    size_t end = start, line_end = start;
    for (; classes_.at(text, end) & kWhite; ++end) {
      if (is_line_break(text[end])) line_end = end + 1;
    }
    if (line_end > start) return line_end;
    return end == text.size() || end == start + 1 ? end : end - 1;
  }

  size_t letters_end(Text text, size_t position) const {
    if (!has_phrases_) return classes_.run_end(text, position, kLetter);
    // These are bit operations, so that only the end of the phrase is mispredicted.
    for (uint8_t current = classes_.at(text, position);; ++position) {
      const uint8_t next = classes_.at(text, position + 1);
      const uint32_t goes_on = kLetter | kCombining | (kSpace & all_ones_if(next == kLetter));
      if (!(current & goes_on)) return position;
      current = next;
    }
  }

  bool has_phrases_;
  UnicodeClasses classes_{kOtherSymbol};
  // By class, the next state for each state. A shift is quicker than a second lookup would be.
  std::array<uint64_t, 256> next_states_{};
};

}  // namespace kotok
