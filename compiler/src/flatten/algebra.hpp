#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "check/geometry.hpp"
#include "flatten/graph.hpp"
#include "flatten/schedule.hpp"
#include "format/bytecode.hpp"

namespace tween::flatten {

/// What a field holds at some point of a timeline: `base * scale + offset`, where the base is the latest thing that is
/// not known at play. Statements work on the scale and offset, so a value never needs the thousand before it.
struct Value {
  Node node;  ///< The whole, for instructions to use.
  Node base;  ///< A constant if there is none.
  Node scale;
  Node offset;
  bool isWholeTurns = false;  ///< The base is, and the scale is 1.
  /// The latest level at which something hidden in the base was multiplied. A repeat of that level would compound it.
  Level compounds = kAtPlay;
  std::uint32_t rotation = format::kNone;  ///< The Rotation that it is a part of.

  [[nodiscard]] bool hasBase() const { return base.isVertex(); }
};
using Values = std::array<Value, 4>;

/// `valueAt(i)` for each of the first `count`, in order. Making them in place is far quicker than assigning them.
template <class ValueAt>
Values makeValues(std::size_t count, const ValueAt& valueAt) {
  const auto at = [&](std::size_t i) { return i < count ? valueAt(i) : Value{}; };
  return {at(0), at(1), at(2), at(3)};
}

/// The same for the four fields of a quat: `base * factor`.
struct Rotation {
  Targets targets{};
  Nodes source{};  ///< The base before it was normalised.
  Nodes base{};
  Nodes factor{};
};

class Algebra {
 public:
  explicit Algebra(Graph& graph) : graph_(graph), math_(graph) {}

  /// Of which nothing more is known.
  Value opaque(Node node, Level compounds = kAtPlay) {
    if (graph_.level(node) == kAtPlay) return {.node = node, .offset = node};
    return {.node = node, .base = node, .scale = graph_.constant(1), .compounds = compounds};
  }
  Value add(const Value& a, const Value& b);
  Value add(const Value& a, Node offset);
  Value multiply(const Value& a, Node factor);
  /// `target` plus the whole turns that bring it nearest to `from`.
  Value nearestAngle(const Value& from, const Value& target);
  Value orElse(Node preferred, const Value& fallback);
  Value ifZero(Node test, const Value& then, Node otherwise);
  [[nodiscard]] Level compounds(const Value& value) const;

  /// `isUnit` says that the fields never hold anything but a unit quat.
  Rotation rotationOf(const Values& values, const Targets& targets, bool isUnit);
  [[nodiscard]] const Rotation& rotation(std::uint32_t index) const { return rotations_[index]; }
  Values turn(Rotation rotation, const Nodes& by);

 private:
  Value affine(Value value);

  Graph& graph_;
  check::Geometry<Graph> math_;
  std::vector<Rotation> rotations_;
};

inline Nodes nodesOf(const Values& values) { return {values[0].node, values[1].node, values[2].node, values[3].node}; }

}  // namespace tween::flatten
