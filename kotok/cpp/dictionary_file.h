// Reads the files of a compiled MeCab dictionary. Every index that comes from a file is checked
// before it is used.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string_view>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The dictionary files are little-endian and are read in place."
#endif

namespace kotok {

using Bytes = std::string_view;

struct DamagedDictionary : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* problem) {
  if (!condition) throw DamagedDictionary(problem);
}

template <typename T>
inline T read_item(const char* array, size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace kotok
