// The Python face of the dictionary.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>

#include "dictionary.h"

namespace kotok {

namespace py = pybind11;

// Keeps the mapped files open for as long as the dictionary reads them.
class MappedDictionary {
 public:
  MappedDictionary(const py::buffer& sys_dic, const py::buffer& unk_dic,
                   const py::buffer& matrix_bin, const py::buffer& char_bin,
                   const std::map<uint16_t, int16_t>& space_penalties)
      : dictionary_(hold(sys_dic), hold(unk_dic), hold(matrix_bin), hold(char_bin),
                    space_penalties) {}

  const Dictionary& get() const { return dictionary_; }

 private:
  Bytes hold(const py::buffer& file) {
    const py::buffer_info& view = views_.emplace_back(file.request());
    return {static_cast<const char*>(view.ptr), static_cast<size_t>(view.size * view.itemsize)};
  }

  std::vector<py::buffer_info> views_;
  Dictionary dictionary_;
};

inline auto bind_dictionary(py::module_& module) {
  py::register_exception<DamagedDictionary>(module, "DamagedDictionary");
  return py::class_<MappedDictionary, std::shared_ptr<MappedDictionary>>(module, "Dictionary")
      .def(py::init<const py::buffer&, const py::buffer&, const py::buffer&, const py::buffer&,
                    const std::map<uint16_t, int16_t>&>());
}

}  // namespace kotok
