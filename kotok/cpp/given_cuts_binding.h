// Python bindings for a pre-tokenizer whose cuts are found in Python. The native module does all
// the work before and after that.
#pragma once

#include <pybind11/stl.h>

#include <string>
#include <vector>

#include "pre_tokenizer.h"
#include "text_binding.h"

namespace kotok {

// Returns `text`, after a space if spaces are folded.
inline std::u32string padded(const PreTokenizer& pre_tokenizer, py::handle text) {
  const RawText raw = raw_text(text);
  const size_t spaces = raw.size > 0 && pre_tokenizer.folds_spaces();
  std::u32string result(spaces + raw.size, U' ');
  copy_text(raw, result.data() + spaces);
  return result;
}

// Returns what a pre-tokenizer sees of each chunk.
inline py::list seen_chunks(const PreTokenizer& pre_tokenizer, py::handle text) {
  py::list chunks;
  SeenChunk seen;
  const std::u32string chars = padded(pre_tokenizer, text);
  for_each_chunk_of(chars, pre_tokenizer.chunk_chars(), [&](size_t, Text chunk) {
    seen.read(chunk);
    chunks.append(to_str(seen.text()));
  });
  return chunks;
}

// Returns the units. `cuts` has the positions for each of the `seen_chunks`.
inline py::list split_at(const PreTokenizer& pre_tokenizer, py::handle text,
                         const std::vector<PreTokenizer::Cuts>& cuts) {
  py::list units;
  PreTokenizer::Scratch scratch;
  const std::u32string chars = padded(pre_tokenizer, text);
  pre_tokenizer.for_each_chunk_cut_at(chars, cuts, scratch, [&](const Units& found) {
    for (const Text unit : found) units.append(to_str(unit));
  });
  return units;
}

}  // namespace kotok
