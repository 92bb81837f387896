// Turns ids back into text, and into lines of output.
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
      tokens_.push_back({bytes_.size(), bytes.size()});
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

 private:
  // Most tokens fit in this many bytes, and a copy of a fixed size is a single instruction.
  static constexpr size_t kCopyBytes = 16;

  struct Token {
    size_t start;
    size_t size;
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

  std::string bytes_;
  std::vector<Token> tokens_;
  size_t longest_ = 0;
};

inline void bind_token_texts(py::module_& module) {
  py::class_<TokenTexts>(module, "TokenTexts")
      .def(py::init<const py::list&>())
      .def("spell", &TokenTexts::spell)
      .def("lines", &TokenTexts::lines);
}

}  // namespace kotok
