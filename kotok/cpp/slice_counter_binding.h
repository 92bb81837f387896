// Python bindings for text chunks: counts the tokens of many overlapping slices of one text.
#pragma once

#include <map>
#include <tuple>

#include "encoder_binding.h"

namespace kotok {

// Cuts each slice into parts that keep their ids when they are encoded alone. Overlapping slices
// have most of their parts in common, so each part is encoded only once. Use it from one thread.
class SliceCounter {
 public:
  SliceCounter(const Encoder& encoder, py::str text) : encoder_(encoder), text_(std::move(text)) {}

  // Returns the number of ids of text[start:end].
  size_t count(size_t start, size_t end) {
    const RawText text = raw_text(text_);
    if (start > end || end > text.size) throw py::index_error("the slice is outside the text");
    const RawText slice = text.part(start, end);
    const PreTokenizer& pre_tokenizer = encoder_.pre_tokenizer();
    if (slice.size > Encoder::kLongChars || pre_tokenizer.keeps_text_whole() ||
        !encoder_.is_stable(slice)) {
      const py::object normalized = encoder_.normalize(substring(text_, start, end));
      return encoder_.ids_of(raw_text(normalized)).size();
    }
    const GilRelease release(slice.size);
    size_t total = 0;
    for (size_t from = start, to; from < end; from = to) {
      to = from + pre_tokenizer.part_end(text.part(from, end), kGrid - from % kGrid);
      total += count_part(text, from, to, from == start);
    }
    return total;
  }

 private:
  // A part ends at its first chance after a multiple of this, wherever its slice started.
  static constexpr size_t kGrid = 64;
  static constexpr size_t kMaxParts = 1 << 14;

  size_t count_part(RawText text, size_t from, size_t to, bool starts_slice) {
    const Part part{from, to, starts_slice};
    if (const auto found = counts_.find(part); found != counts_.end()) return found->second;
    ids_.clear();
    const RawText chars = text.part(from, to);
    encode_part(encoder_.pre_tokenizer(), encoder_.model(), chars, starts_slice, ids_);
    if (counts_.size() == kMaxParts) counts_.erase(counts_.begin());  // slices move forward
    return counts_[part] = ids_.size();
  }

  using Part = std::tuple<size_t, size_t, bool>;

  Encoder encoder_;
  py::str text_;
  std::map<Part, size_t> counts_;
  std::vector<TokenId> ids_;
};

inline void bind_slice_counter(py::module_& module) {
  py::class_<SliceCounter>(module, "SliceCounter")
      .def(py::init<const Encoder&, py::str>())
      .def("count", &SliceCounter::count);
}

}  // namespace kotok
