// A text cut into units.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "text.h"

namespace kotok {

// A view of units. They lie end to end in memory, so a model can run over all of them in one loop.
class Units {
 public:
  class Iterator {
   public:
    Iterator(const char32_t* text, const size_t* bound) : text_(text), bound_(bound) {}
    Text operator*() const { return {text_ + bound_[0], bound_[1] - bound_[0]}; }
    void operator++() { ++bound_; }
    bool operator!=(const Iterator& other) const { return bound_ != other.bound_; }

   private:
    const char32_t* text_;
    const size_t* bound_;
  };

  // Unit i lies from bounds[i] to bounds[i + 1]. No unit is empty.
  Units(const char32_t* text, const size_t* bounds, size_t size)
      : text_(text), bounds_(bounds), size_(size) {}
  Units(const char32_t* text, const std::vector<size_t>& bounds)
      : Units(text, bounds.data(), bounds.size() - 1) {}

  size_t size() const { return size_; }
  Text operator[](size_t index) const { return *Iterator(text_, bounds_ + index); }
  Iterator begin() const { return {text_, bounds_}; }
  Iterator end() const { return {text_, bounds_ + size_}; }

  Text text() const { return {text_ + bounds_[0], bounds_[size_] - bounds_[0]}; }

  // Returns as many units from `first` on as fit in `max_chars`.
  Units stretch(size_t first, size_t max_chars) const {
    return {text_, bounds_ + first, last_bound_up_to(bounds_[first] + max_chars) - first};
  }

  // Calls `visit` with each position of text() between `from` and `to` where a unit starts.
  template <typename Visit>
  void for_each_cut(size_t from, size_t to, Visit&& visit) const {
    const size_t origin = bounds_[0];
    const size_t* bound = bounds_ + (from == 0 ? 0 : last_bound_up_to(origin + from));
    while (*++bound < origin + to) visit(*bound - origin);
  }

 private:
  size_t last_bound_up_to(size_t position) const {
    if (bounds_[size_] <= position) return size_;
    return static_cast<size_t>(std::upper_bound(bounds_, bounds_ + size_, position) - bounds_) - 1;
  }

  const char32_t* text_;
  const size_t* bounds_;
  size_t size_;
};

// Rewrites units character by character, as jamo or as bytes, and owns the new text.
class RewrittenUnits {
 public:
  // `spell(c, out)` appends what replaces one character. The result is valid until the next call.
  template <typename Spell>
  Units rewrite(const Units& units, Spell&& spell) {
    text_.clear();
    bounds_.assign(1, 0);
    for (const Text unit : units) {
      for (const char32_t c : unit) spell(c, text_);
      bounds_.push_back(text_.size());
    }
    return {text_.data(), bounds_};
  }

 private:
  std::u32string text_;
  std::vector<size_t> bounds_;
};

}  // namespace kotok
