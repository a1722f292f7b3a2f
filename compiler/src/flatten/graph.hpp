#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "format/opcodes.hpp"
#include "hash_index.hpp"

namespace tween::flatten {

/// A number in a Graph. Equal nodes are the same expression. By default it is the constant 0.
struct Node {
  std::uint32_t bits = 0;  ///< The float, or the place of the vertex.
  bool isVertex = false;

  [[nodiscard]] float value() const { return std::bit_cast<float>(bits); }
  [[nodiscard]] bool is(float number) const { return !isVertex && value() == number; }
  friend auto operator<=>(const Node&, const Node&) = default;
};
using Nodes = std::array<Node, 4>;

/// When a number becomes known. Each repeat has a level of its own, above those of the repeats around it.
using Level = std::uint32_t;
inline constexpr Level kAtPlay = 0;     ///< Constants and arguments.
inline constexpr Level kWhenRead = 1;   ///< First values and tracked targets.
inline constexpr Level kRootCycle = 2;  ///< In each cycle of the timeline itself.

/// Three nodes in less room than an array of them, because a graph can have tens of millions of vertices.
class Inputs {
 public:
  Inputs(Node a = {}, Node b = {}, Node c = {})
      : bits_{a.bits, b.bits, c.bits}, isVertex_{a.isVertex, b.isVertex, c.isVertex} {}

  Node operator[](std::size_t i) const { return {bits_[i], isVertex_[i]}; }
  [[nodiscard]] std::array<Node, 3> all() const { return {(*this)[0], (*this)[1], (*this)[2]}; }
  friend bool operator==(const Inputs&, const Inputs&) = default;

 private:
  std::array<std::uint32_t, 3> bits_;
  std::array<bool, 3> isVertex_;
};

struct Vertex {
  enum class Kind : std::uint8_t {
    kOperation,
    kRegister,
    /// What a field holds as a cycle begins. It is a placeholder, because that depends on what the cycle does with it.
    kEntry,
  };
  Kind kind = Kind::kOperation;
  format::Operator op = format::Operator::kAdd;
  bool usesEntry = false;
  Level level = kAtPlay;
  Inputs inputs{};

  /// Of a register, its number; of an entry, the field.
  [[nodiscard]] std::uint32_t index() const { return inputs[0].bits; }
  friend bool operator==(const Vertex&, const Vertex&) = default;
};

/// The arithmetic of one timeline, folded and simplified as it is made. A vertex comes after its inputs.
class Graph {
 public:
  using Value = Node;
  using Operator = format::Operator;
  using Replacement = std::function<Node(const Vertex& entry)>;

  Node constant(float value);
  Node reg(std::uint32_t index, Level level);
  Node entry(Level level, std::uint32_t field);
  Node cycle(Level level);
  Node cycleAngle(Level level, Node angle);
  Node apply(Operator op, Node a, Node b = {}, Node c = {});

  /// Replaces the entries of `level` and above in each node, and any such in their replacements.
  void replaceEntries(std::span<Node> nodes, Level level, const Replacement& replacement);

  [[nodiscard]] const Vertex& operator[](Node node) const { return vertices_[node.bits]; }
  [[nodiscard]] Level level(Node node) const { return node.isVertex ? vertices_[node.bits].level : kAtPlay; }
  [[nodiscard]] bool isOperation(Node node) const {
    return node.isVertex && (*this)[node].kind == Vertex::Kind::kOperation;
  }
  [[nodiscard]] std::size_t size() const { return vertices_.size(); }
  /// Whether a constant that is not finite has been made since the last call.
  bool takeOverflow();
  /// Frees what only making nodes needs. From here on the graph may only be read.
  void freeze();

 private:
  struct Rewrite {
    std::uint32_t pass = 0;
    Node node;
  };

  [[nodiscard]] bool isOperation(Node node, Operator op) const { return isOperation(node) && (*this)[node].op == op; }
  [[nodiscard]] std::optional<Node> simplify(Operator op, Node a, Node b, Node c) const;
  Node intern(const Vertex& vertex);

  std::vector<Vertex> vertices_;
  // Most vertices are the only user of their newest input. Finding those through that input, which is still in the
  // cache, leaves just the others to the index.
  std::vector<std::uint32_t> firstUsers_;  // By vertex: the first whose newest input it is, or 0.
  HashIndex index_;
  std::vector<Rewrite> rewrites_;  // By vertex.
  std::uint32_t pass_ = 0;
  bool overflowed_ = false;
};

}  // namespace tween::flatten
