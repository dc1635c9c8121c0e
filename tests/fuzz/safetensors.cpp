#include <fstream>

#include "core/tensor_file.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace glyphsift::fuzz {

constexpr FileFormat format{"model", 1};

void write_seeds(const Path& folder) {
  TensorWriter writer(folder / "model", format,
                      Json::object({{"seed", 1}, {"tags", Json::Array{"a"}}}));
  writer.add("weights", Matrix<float>(2, 3, 0.5F));
  writer.add_json("names", Json::Array{"Abel"});
  writer.commit();
}

void read(Bytes input) {
  const Path path = "input.safetensors";  // Tensor files are mapped, so they must be files.
  std::ofstream(path, std::ios::binary) << as_text(input);
  const TensorFile file(path, format);
  file.matrix<float>("weights");
  file.json("names");
}

}  // namespace glyphsift::fuzz
