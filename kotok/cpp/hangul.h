// Hangul syllables and jamo. Twin of kotok/text/jamo.py.
#pragma once

namespace kotok {

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kLastSyllable = 0xD7A3;
constexpr char32_t kVowelCount = 21;
constexpr char32_t kTailCount = 28;  // 27 final consonants, and "no final consonant"
constexpr char32_t kFinalRieul = 8;

inline bool is_syllable(char32_t c) { return c - kFirstSyllable <= kLastSyllable - kFirstSyllable; }

inline bool is_conjoining_jamo(char32_t c) { return c >> 8 == 0x11; }

// Returns the number of the final consonant in Unicode's order, or 0 if there is none.
inline char32_t final_consonant(char32_t syllable) {
  return (syllable - kFirstSyllable) % kTailCount;
}

// Returns the syllable that `first` and `second` compose to, or 0.
inline char32_t join_hangul(char32_t first, char32_t second) {
  if (first >= 0x1100 && first <= 0x1112 && second >= 0x1161 && second <= 0x1175) {
    return kFirstSyllable + ((first - 0x1100) * kVowelCount + (second - 0x1161)) * kTailCount;
  }
  const bool is_open = is_syllable(first) && final_consonant(first) == 0;
  return is_open && second >= 0x11A8 && second <= 0x11C2 ? first + (second - 0x11A7) : 0;
}

}  // namespace kotok
