#pragma once

#include <set>
#include <string>
#include <vector>

#include "gltf/keys.hpp"

namespace tweenc::gltf {

/// Spells timelines as source. Throws BadModel when that grows too long.
class SourceWriter {
 public:
  void open(const std::string& name, const std::vector<std::string>& parameters);
  /// One key is a `set`. A weight must name its morph target.
  void drive(const Aim& aim, const std::string& parameter, const std::vector<Key>& keys);
  void wait(double seconds);
  void close() { write("}\n"); }

  /// With the declarations that the timelines need.
  [[nodiscard]] std::string finish() const;

 private:
  void write(const std::string& text);

  std::string timelines_;
  std::set<const Target*> targets_;
  std::set<std::size_t> weights_;
};

}  // namespace tweenc::gltf
