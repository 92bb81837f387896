// Writes the lists of an encoding as JSON, which is the only form that the tokenizers library takes
// them in. Twin of json.dumps, which takes several times as long as encoding the text did.
#pragma once

#include <charconv>
#include <string>

#include "text_binding.h"

namespace kotok {

inline void append_json_string(py::handle string, std::string& out) {
  constexpr char kHexDigits[] = "0123456789abcdef";
  out += '"';
  const RawText raw = raw_text(string);
  raw.with_chars([&](const auto* chars) {
    for (size_t i = 0; i < raw.size; ++i) {
      const char32_t c = chars[i];
      if (c < 0x20 || c == U'"' || c == U'\\') {
        out += {'\\', 'u', '0', '0', kHexDigits[c >> 4], kHexDigits[c & 15]};
      } else {
        for_each_utf8_byte(c, [&](uint32_t byte) { out += static_cast<char>(byte); });
      }
    }
  });
  out += '"';
}

// `value` is None, an int, a str, or a list or tuple of such values.
inline void append_json(py::handle value, std::string& out) {
  PyObject* object = value.ptr();
  if (PyLong_CheckExact(object)) {
    const long long number = PyLong_AsLongLong(object);
    if (number == -1 && PyErr_Occurred()) throw py::error_already_set();
    char digits[24];
    const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
    out.append(digits, static_cast<size_t>(end - digits));
  } else if (PyList_Check(object) || PyTuple_Check(object)) {
    out += '[';
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(object); ++i) {
      if (i > 0) out += ',';
      append_json(PySequence_Fast_ITEMS(object)[i], out);
    }
    out += ']';
  } else if (value.is_none()) {
    out += "null";
  } else {
    append_json_string(value, out);
  }
}

inline void bind_json(py::module_& module) {
  module.def("to_json", [](py::handle value) {
    std::string out;
    append_json(value, out);
    return py::bytes(out);
  });
}

}  // namespace kotok
