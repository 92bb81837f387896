// A zeroed array of many megabytes. Only the pages in use take memory.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kotok {

template <typename T>
class LargeArray {
 public:
  // For a table that is read at random, huge pages save the processor most page lookups.
  explicit LargeArray(size_t size, [[maybe_unused]] bool wants_huge_pages = true) : size_(size) {
    const size_t bytes = (size * sizeof(T) + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
    size_t room = bytes + kHugePageBytes;
    block_.reset(std::calloc(room, 1));
    void* start = block_.get();
    if (!start) throw std::bad_alloc();
    items_ = static_cast<T*>(std::align(kHugePageBytes, bytes, start, room));
#ifdef MADV_HUGEPAGE
    madvise(items_, bytes, wants_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
  }

  size_t size() const { return size_; }
  T* data() const { return items_; }
  T& operator[](size_t index) const { return items_[index]; }

 private:
  static constexpr size_t kHugePageBytes = 2 << 20;

  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  T* items_;
  size_t size_;
};

}  // namespace kotok
