#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "flatten/algebra.hpp"

namespace tween::flatten {

/// A loop's body, as what it does to each of its fields. All the spans follow `targets`.
struct Loop {
  Level level = kRootCycle;
  std::int64_t cycles = kForever;
  std::span<const std::uint32_t> targets;  ///< Sorted.
  std::span<const Value> before;           ///< The first cycle.
  std::span<const Value> exits;            ///< After one cycle, in terms of the entries of `level`.
  bool draws = false;
};

/// A node with a period in the place of the placeholder of `level`. It must have no entries of that level.
Node inPeriod(Graph& graph, Node node, Level level, Node period);

/// Works out in closed form where each cycle of a loop begins, and where the last one ends.
class Carry {
 public:
  /// `isUnit` says by target whether it is part of a quat that is always normalised.
  Carry(const Loop& loop, Graph& graph, Algebra& algebra, const std::vector<bool>& isUnit);

  /// By field: what its entry stands for.
  [[nodiscard]] const std::vector<Node>& entries() const { return entries_; }
  /// By field. Meaningless if the loop is endless.
  [[nodiscard]] const std::vector<Value>& after() const { return after_; }
  /// A target that each cycle would multiply, if there is one. Its entry is then that of the first cycle.
  [[nodiscard]] std::optional<std::uint32_t> compounded() const { return compounded_; }
  /// It is that target's random draws that would add up.
  [[nodiscard]] bool sumsDraws() const { return sumsDraws_; }
  /// A value from within the body, as it is in the first cycle.
  Value inFirstCycle(const Value& value, std::size_t field);

 private:
  [[nodiscard]] std::size_t placeOf(std::uint32_t target) const;
  [[nodiscard]] bool isFixed(Node node) const { return graph_.level(node) < loop_.level; }
  [[nodiscard]] bool isEntry(Node node, std::uint32_t target) const;
  [[nodiscard]] bool isAffine(const Value& value, std::size_t field) const;
  Node cycle();
  Node countBy(std::int64_t cycles);
  void carry(std::size_t field);
  bool carryRotation(const Rotation& body, std::uint32_t index);
  struct Needs {
    bool period = false;
    std::set<std::uint32_t> entries;
  };
  Needs needsOf(std::size_t field);
  /// False if the field does not depend on the period.
  bool carryDraws(std::size_t field);
  void refuse(std::size_t field, bool sumsDraws);
  void carryDrift(std::size_t field);
  /// What stands for the entries of other targets.
  using Others = std::map<std::uint32_t, Node>;
  /// Where a cycle that a field begins with `own` leaves it. Adds the other targets that this depends on, if they are
  /// new.
  Node inNextCycle(std::size_t field, Node own, Others& others);
  void carryFacing(std::size_t field, const Value& first, Others& others);

  Loop loop_;
  Graph& graph_;
  check::Geometry<Graph> math_;
  Algebra& algebra_;
  const std::vector<bool>& isUnit_;
  Node cycle_;  // A constant until it is needed.
  std::vector<Node> entries_;
  std::vector<Value> after_;
  std::vector<bool> isDone_;
  std::optional<std::uint32_t> compounded_;
  bool sumsDraws_ = false;
};

}  // namespace tween::flatten
