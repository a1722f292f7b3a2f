#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tweenc::gltf {

/// A file that is damaged or cannot be imported. The message names the cause.
class BadModel : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Calls `work`, and says of any fault that it lies in `place`.
template <class Work>
auto within(const std::string& place, Work&& work) {
  try {
    return work();
  } catch (const BadModel& error) {
    throw BadModel(place + ": " + error.what());
  }
}

struct Imported {
  std::string source;
  /// What was left out.
  std::vector<std::string> warnings;
  /// JSON that says what each parameter and timeline stands for in the model.
  std::string map;
  /// The files of the model's buffers and images, whether or not the clips need them.
  std::vector<std::string> files{};
};

struct ImportOptions {
  /// If this names any timelines, the others are left out.
  std::vector<std::string> only{};
  /// Gives every timeline the same parameters, and adds one called `rest`.
  bool isRig = false;
};

/// The animations of a .gltf or .glb as .tween source. Buffers are found relative to `folder`. Throws BadModel.
Imported importClips(std::string_view bytes, const std::filesystem::path& folder, const ImportOptions& options = {});

}  // namespace tweenc::gltf
