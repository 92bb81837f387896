// Python bindings for the dictionary.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>

#include "checksum.h"
#include "dictionary.h"

namespace kotok {

namespace py = pybind11;

inline Bytes bytes_of(const py::buffer_info& view) {
  return {static_cast<const char*>(view.ptr), static_cast<size_t>(view.size * view.itemsize)};
}

// Keeps the mapped files open for as long as the dictionary reads them.
class MappedDictionary {
 public:
  MappedDictionary(const py::buffer& sys_dic, const py::buffer& unk_dic,
                   const py::buffer& matrix_bin, const py::buffer& char_bin,
                   const std::map<uint16_t, int16_t>& space_penalties)
      : dictionary_(hold(sys_dic), hold(unk_dic), hold(matrix_bin), hold(char_bin),
                    space_penalties) {}

  const Dictionary& get() const { return dictionary_; }
  bool uses_avx2() const { return dictionary_.uses_avx2(); }
  void avoid_avx2() { dictionary_.avoid_avx2(); }

 private:
  Bytes hold(const py::buffer& file) { return bytes_of(views_.emplace_back(file.request())); }

  std::vector<py::buffer_info> views_;
  Dictionary dictionary_;
};

// Returns null for None.
inline std::shared_ptr<const Dictionary> shared_dictionary(
    const std::shared_ptr<MappedDictionary>& mapped) {
  if (!mapped) return nullptr;
  return {mapped, &mapped->get()};
}

inline void bind_dictionary(py::module_& module) {
  py::register_exception<DamagedDictionary>(module, "DamagedDictionary");
  module.def("checksum", [](const py::buffer& file, uint64_t seed) {
    return checksum(bytes_of(file.request()), seed);
  });
  py::class_<MappedDictionary, std::shared_ptr<MappedDictionary>>(module, "Dictionary")
      .def(py::init<const py::buffer&, const py::buffer&, const py::buffer&, const py::buffer&,
                    const std::map<uint16_t, int16_t>&>())
      .def("uses_avx2", &MappedDictionary::uses_avx2)
      .def("avoid_avx2", &MappedDictionary::avoid_avx2);
}

}  // namespace kotok
