#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "check/model.hpp"
#include "flatten/flatten.hpp"
#include "hash_index.hpp"

namespace tween::encode {

/// Keeps each constant and curve of a module once.
class ModuleWriter {
 public:
  /// Begins with what the checker has put in Model::module.
  explicit ModuleWriter(const check::Model& model);

  format::Slot constant(float value);
  std::uint32_t curve(format::Curve curve);
  /// Of an ease that uses no parameter.
  std::uint32_t closedCurve(check::EaseId ease);
  /// Of a value that uses no parameter.
  format::Literal literal(const check::Typed& value);

  [[nodiscard]] format::Module& module() { return module_; }

 private:
  using CurveKey = std::tuple<format::CurveKind, std::uint32_t, std::uint32_t, std::vector<std::uint32_t>>;

  const check::Model& model_;
  format::Module module_;
  HashIndex constants_;
  std::map<CurveKey, std::uint32_t> curves_;
  std::vector<std::uint32_t> closedCurves_;  // By EaseId.
};

/// Turns a flat timeline's nodes into slots and code, and adds what its source says of it.
format::Timeline encodeTimeline(flatten::FlatTimeline flat, const check::Timeline& source, ModuleWriter& writer);

}  // namespace tween::encode
