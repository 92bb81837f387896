// Helpers for scratch buffers that are reused from chunk to chunk.
#pragma once

#include <cstddef>
#include <vector>

namespace kotok {

// After a text longer than this, a thread frees its buffers instead of keeping them for reuse.
constexpr size_t kMaxKeptChars = 1 << 20;

// Returns room for `size` items. Unlike resize, it does not clear what an earlier chunk left.
template <typename T>
T* room_for(std::vector<T>& items, size_t size) {
  if (items.size() < size) items.resize(size + size / 2);
  return items.data();
}

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

}  // namespace kotok
