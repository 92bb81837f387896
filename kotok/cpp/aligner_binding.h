// Python bindings for offsets: from callers' strings to ids with their spans and word ids.
#pragma once

#include "encoder_binding.h"
#include "parallel.h"
#include "token_placer.h"

namespace kotok {

// Runs an encoder, and places its tokens.
class Aligner {
 public:
  // `pieces` and `token_bytes` have an item for each id. `spellings` is a decomposer's table.
  Aligner(const Encoder& encoder, py::tuple pieces, const py::list& token_bytes,
          const py::dict& spellings, bool folds)
      : encoder_(encoder),
        pieces_(std::move(pieces)),
        placer_(make_placer(token_bytes, spellings, folds)) {
    if (pieces_.size() != token_bytes.size()) throw py::value_error("each id needs one piece");
  }

  // Returns the ids, the pieces, the offsets and the word ids as lists, and whether normalizing may
  // have moved characters. The offsets and the word ids are those in the normalized text.
  py::tuple one(py::handle text) {
    const py::object normalized = encoder_.normalize(text);
    const RawText raw = raw_text(normalized);
    const std::vector<TokenId> ids = encoder_.ids_of(raw);
    const CollectorPause pause;
    const py::list pieces(ids.size()), offsets(ids.size()), word_ids(ids.size());
    PyObject** piece_items = PySequence_Fast_ITEMS(pieces.ptr());
    PyObject** offset_items = PySequence_Fast_ITEMS(offsets.ptr());
    PyObject** word_items = PySequence_Fast_ITEMS(word_ids.ptr());
    PyObject** piece_of_id = PySequence_Fast_ITEMS(pieces_.ptr());
    const auto add = [&](size_t i, size_t start, size_t end, int64_t word) {
      prefetch(piece_of_id[ids[i]]);
      offset_items[i] = span(start, end);
      word_items[i] = word < 0 ? py::none().release().ptr() : number(static_cast<size_t>(word));
    };
    placer_.place(raw, ids.data(), ids.size(), scratch_, add);
    if (raw.size > kMaxKeptChars) scratch_ = {};
    for (size_t i = 0; i < ids.size(); ++i) Py_INCREF(piece_items[i] = piece_of_id[ids[i]]);
    return py::make_tuple(encoder_.to_list(ids), pieces, offsets, word_ids,
                          may_have_moved(text, normalized));
  }

  // Returns the two arrays of Encoder::flat, then the offsets and the word ids (64 bits a number),
  // and then the index of each text whose characters may have moved.
  py::tuple flat(const py::tuple& texts, size_t threads, Encoder::MaybeId before,
                 Encoder::MaybeId after) const {
    py::list changed, moved;
    const std::vector<RawText> raw = encoder_.normalize_all(texts, changed);
    for (size_t i = 0, next = 0; next < changed.size(); ++i) {
      if (raw[i].data == raw_text(texts[i]).data) continue;
      if (may_have_moved(texts[i], changed[next++])) moved.append(i);
    }
    const Frame frame{before, after};
    const auto [ids, lengths] = encoder_.flat_of(raw, threads, frame);
    const size_t count = ids.size() / sizeof(TokenId);
    const py::bytearray offsets, word_ids;
    resize(offsets, 2 * count * sizeof(int64_t));
    resize(word_ids, count * sizeof(int64_t));
    const Arrays arrays{items_of<TokenId>(ids), items_of<int64_t>(lengths),
                        items_of<int64_t>(offsets), items_of<int64_t>(word_ids)};
    {
      const GilRelease release(total_chars(raw));
      place_all(raw, threads, frame, arrays);
    }
    return py::make_tuple(ids, lengths, offsets, word_ids, moved);
  }

 private:
  struct Arrays {
    const TokenId* ids;
    const int64_t* lengths;
    int64_t* offsets;
    int64_t* word_ids;
  };

  static TokenPlacer make_placer(const py::list& token_bytes, const py::dict& spellings,
                                 bool folds) {
    std::vector<std::string_view> views;
    for (const py::handle bytes : token_bytes) {
      views.push_back(static_cast<std::string_view>(bytes.cast<py::bytes>()));
    }
    std::map<char32_t, size_t> lengths;
    for (const auto& [code, spelling] : spellings) {
      lengths[code.cast<uint32_t>()] = raw_text(spelling).size;
    }
    return {views, lengths, folds};
  }

  template <typename T>
  static T* items_of(const py::bytearray& array) {
    return reinterpret_cast<T*>(PyByteArray_AS_STRING(array.ptr()));
  }

  // NFC never splits a character into stable ones. So if the result is as long as the text and is
  // all stable, NFC has only replaced single characters, such as compatibility Hanja.
  bool may_have_moved(py::handle text, py::handle normalized) const {
    if (normalized.is(text)) return false;
    const RawText raw = raw_text(normalized);
    return raw.size != raw_text(text).size || !encoder_.is_stable(raw);
  }

  void place_all(const std::vector<RawText>& texts, size_t threads, Frame frame,
                 const Arrays& arrays) const {
    std::vector<size_t> starts(texts.size() + 1);
    for (size_t i = 0; i < texts.size(); ++i) {
      starts[i + 1] = starts[i] + static_cast<size_t>(arrays.lengths[i]);
    }
    // Placing is about eight times as fast as encoding, so a thread needs that much more text.
    const size_t workers = useful_workers(total_chars(texts) / 8, std::min(threads, texts.size()));
    std::vector<TokenPlacer::Scratch> scratches(workers);
    const size_t turn = std::max<size_t>(1, texts.size() / (workers * 16));
    parallel_for(texts.size(), workers, turn, [&](size_t worker, size_t index) {
      size_t first = starts[index], last = starts[index + 1];
      const auto write = [&arrays](size_t token, size_t start, size_t end, int64_t word) {
        arrays.offsets[2 * token] = static_cast<int64_t>(start);
        arrays.offsets[2 * token + 1] = static_cast<int64_t>(end);
        arrays.word_ids[token] = word;
      };
      const RawText text = texts[index];
      if (frame.before) write(first++, 0, 0, -1);
      if (frame.after) write(--last, text.size, text.size, -1);
      placer_.place(text, arrays.ids + first, last - first, scratches[worker],
                    [write, first](size_t i, size_t start, size_t end, int64_t word) {
                      write(first + i, start, end, word);
                    });
    });
  }

  static PyObject* number(size_t value) { return owned(PyLong_FromSize_t(value)).release().ptr(); }

  // Making a tuple takes longer than finding a token, so spans near the start of a text are shared.
  PyObject* span(size_t start, size_t end) {
    constexpr size_t kSharedStarts = 2048, kSharedLengths = 8;
    const auto make = [&] {
      py::object tuple = owned(PyTuple_New(2));
      PyTuple_SET_ITEM(tuple.ptr(), 0, number(start));
      PyTuple_SET_ITEM(tuple.ptr(), 1, number(end));
      PyObject_GC_UnTrack(tuple.ptr());  // the garbage collector would do this on its first visit
      return tuple;
    };
    if (start >= kSharedStarts || end - start >= kSharedLengths) return make().release().ptr();
    spans_.resize(kSharedStarts * kSharedLengths);
    py::object& shared = spans_[start * kSharedLengths + end - start];
    if (!shared) shared = make();
    return shared.inc_ref().ptr();
  }

  Encoder encoder_;
  py::tuple pieces_;
  TokenPlacer placer_;
  // These two are used only with the GIL held.
  TokenPlacer::Scratch scratch_;
  std::vector<py::object> spans_;
};

inline void bind_aligner(py::module_& module) {
  py::class_<Aligner>(module, "Aligner")
      .def(py::init<const Encoder&, py::tuple, const py::list&, const py::dict&, bool>())
      .def("one", &Aligner::one)
      .def("flat", &Aligner::flat);
}

}  // namespace kotok
