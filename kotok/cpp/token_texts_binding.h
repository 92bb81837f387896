// Turns ids back into text, into lines of output, and into offsets in the encoded text.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "text_binding.h"

namespace kotok {

// Returns SIZE_MAX if `item` is not a plain int, or is negative or huge.
inline size_t index_of(py::handle item) {
  if (!PyLong_CheckExact(item.ptr())) return SIZE_MAX;
  int overflow;
  const long value = PyLong_AsLongAndOverflow(item.ptr(), &overflow);
  return value < 0 ? SIZE_MAX : static_cast<size_t>(value);
}

// The same as [pieces[id] for id in ids], but the memory reads overlap.
inline py::list pick(const py::tuple& pieces, const py::list& ids) {
  const CollectorPause pause;
  const size_t count = ids.size();
  const py::list picked(count);
  PyObject** items = PySequence_Fast_ITEMS(picked.ptr());
  for (size_t i = 0; i < count; ++i) {
    const size_t id = index_of(PySequence_Fast_ITEMS(ids.ptr())[i]);
    if (id >= pieces.size()) {
      std::fill_n(items, i, nullptr);  // the list does not own these items yet
      throw py::index_error("an id is out of range");
    }
    prefetch(items[i] = PySequence_Fast_ITEMS(pieces.ptr())[id]);
  }
  for (size_t i = 0; i < count; ++i) Py_INCREF(items[i]);
  return picked;
}

// Holds a string of bytes for each id.
class TokenTexts {
 public:
  explicit TokenTexts(const py::list& texts) {
    for (const py::handle text : texts) {
      const auto bytes = static_cast<std::string_view>(text.cast<py::bytes>());
      const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
      const auto inner = static_cast<size_t>(std::count_if(bytes.begin(), bytes.end(), continues));
      tokens_.push_back({bytes_.size(), bytes.size()});
      extents_.push_back({static_cast<uint32_t>(bytes.size() - inner),
                          !bytes.empty() && continues(bytes[0])});
      bytes_ += bytes;
      longest_ = std::max(longest_, bytes.size());
    }
    bytes_.append(kCopyBytes, '\0');
  }

  // Decodes ids. Twin of kotok/core/token_bytes.py. Returns None unless `ids` is a list of plain
  // ints that are all valid ids.
  py::object spell(py::handle ids, bool drops_space) const {
    if (!PyList_CheckExact(ids.ptr())) return py::none();
    Output out(*this, static_cast<size_t>(PyList_GET_SIZE(ids.ptr())));
    for (const py::handle item : py::reinterpret_borrow<py::list>(ids)) {
      const size_t id = index_of(item);
      if (id >= tokens_.size()) return py::none();
      out.add(id);
    }
    std::string_view text = out.view();
    if (drops_space && !text.empty() && text[0] == ' ') text.remove_prefix(1);
    const auto size = static_cast<Py_ssize_t>(text.size());
    return owned(PyUnicode_DecodeUTF8(text.data(), size, "replace"));
  }

  // Returns a line for each text, with a space between tokens. Takes the result of Encoder::flat.
  py::bytes lines(const py::buffer& ids, const py::buffer& lengths) const {
    const py::buffer_info id_view = ids.request(), length_view = lengths.request();
    const size_t id_count = count_in<TokenId>(id_view), line_count = count_in<int64_t>(length_view);
    Output out(*this, id_count);
    for (size_t line = 0, next = 0; line < line_count; ++line) {
      const auto length = item_in<uint64_t>(length_view, line);
      if (length > id_count - next) throw py::value_error("the lengths pass the ids");
      for (const size_t end = next + static_cast<size_t>(length); next < end;) {
        const auto id = item_in<TokenId>(id_view, next++);
        if (id >= tokens_.size()) throw py::value_error("an id is out of range");
        out.add(id, next < end ? ' ' : '\n');
      }
      if (length == 0) out.add_byte('\n');
    }
    return {out.view().data(), out.view().size()};
  }

  // Returns the offsets and the word ids of the tokens of `text`. If spaces are folded, the tokens
  // start with an extra space. Twin of kotok/core/alignment.py, for a text that no stage rewrites.
  py::tuple place(const py::list& ids, const py::str& text, bool folds) {
    const RawText raw = raw_text(text);
    const CollectorPause pause;
    const py::list offsets(ids.size()), word_ids(ids.size());
    raw.with_chars([&](const auto* chars) {
      // The positions below count the extra space.
      const size_t shift = folds, size = raw.size + shift;
      std::vector<uint32_t> words(size + 1);  // by position: word id + 1, or 0 for white space
      uint32_t count = 0, was_in_word = 0;
      for (size_t i = 0; i < raw.size; ++i) {
        const uint32_t in_word = all_ones_if(!is_white_space(chars[i]));
        count += in_word & ~was_in_word & 1;
        words[i + shift] = count & in_word;
        was_in_word = in_word;
      }
      size_t started = 0;
      for (size_t i = 0; i < ids.size(); ++i) {
        const auto index = static_cast<Py_ssize_t>(i);
        const Extent extent = extents_.at(index_of(PyList_GET_ITEM(ids.ptr(), index)));
        const size_t first = started - extent.continues, end = started += extent.starts;
        if (first >= end || end > size) throw py::value_error("the ids do not spell the text");
        PyList_SET_ITEM(offsets.ptr(), index, span(std::max(first, shift) - shift, end - shift));

        // The first character that is not white space decides. A folded space may also stand alone.
        const bool is_space = first < shift || chars[first - shift] == U' ';
        size_t word = words[first + (is_space & folds)];
        for (size_t next = first + 1; word == 0 && next < end; ++next) word = words[next];
        PyObject* word_id = word > 0 ? number(word - 1) : py::none().release().ptr();
        PyList_SET_ITEM(word_ids.ptr(), index, word_id);
      }
    });
    return py::make_tuple(offsets, word_ids);
  }

 private:
  // Most tokens fit in this many bytes, and a copy of a fixed size is a single instruction.
  static constexpr size_t kCopyBytes = 16;

  struct Token {
    size_t start;
    size_t size;
  };

  struct Extent {
    uint32_t starts;  // how many characters start in the token
    bool continues;   // whether the token starts inside a character
  };

  class Output {
   public:
    Output(const TokenTexts& texts, size_t tokens)
        : texts_(texts), bytes_(tokens * 8 + texts.longest_ + 2 * kCopyBytes, '\0') {}

    void add(size_t id) {
      const Token token = texts_.tokens_[id];
      make_room(token.size + kCopyBytes);
      const char* source = texts_.bytes_.data() + token.start;
      std::memcpy(&bytes_[size_], source, kCopyBytes);
      if (token.size > kCopyBytes) std::memcpy(&bytes_[size_], source, token.size);
      size_ += token.size;
    }

    void add(size_t id, char after) {
      add(id);
      bytes_[size_++] = after;
    }

    void add_byte(char byte) {
      make_room(1);
      bytes_[size_++] = byte;
    }

    std::string_view view() const { return {bytes_.data(), size_}; }

   private:
    void make_room(size_t more) {
      if (size_ + more > bytes_.size()) bytes_.resize((size_ + more) * 2);
    }

    const TokenTexts& texts_;
    std::string bytes_;
    size_t size_ = 0;
  };

  template <typename T>
  static size_t count_in(const py::buffer_info& view) {
    return static_cast<size_t>(view.size * view.itemsize) / sizeof(T);
  }

  template <typename T>
  static T item_in(const py::buffer_info& view, size_t index) {
    T item;
    std::memcpy(&item, static_cast<const char*>(view.ptr) + index * sizeof(T), sizeof(T));
    return item;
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

  std::string bytes_;
  std::vector<Token> tokens_;
  std::vector<Extent> extents_;
  size_t longest_ = 0;
  std::vector<py::object> spans_;  // changes only with the GIL held
};

inline void bind_token_texts(py::module_& module) {
  py::class_<TokenTexts>(module, "TokenTexts")
      .def(py::init<const py::list&>())
      .def("spell", &TokenTexts::spell)
      .def("lines", &TokenTexts::lines)
      .def("place", &TokenTexts::place);
}

}  // namespace kotok
