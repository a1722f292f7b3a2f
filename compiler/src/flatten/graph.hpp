#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "check/terms.hpp"
#include "format/bytecode.hpp"
#include "hash_index.hpp"

namespace tween::flatten {

/// A number in a Graph. Equal nodes are the same expression, and vertices sort after constants, by age.
/// By default it is the constant 0.
class Node {
 public:
  Node() = default;
  explicit Node(std::uint32_t bits, bool isVertex = false) : word_(std::uint64_t{isVertex} << 32 | bits) {}

  /// The float, or the place of the vertex.
  [[nodiscard]] std::uint32_t bits() const { return static_cast<std::uint32_t>(word_); }
  [[nodiscard]] bool isVertex() const { return word_ >> 32 != 0; }
  [[nodiscard]] float value() const { return std::bit_cast<float>(bits()); }
  [[nodiscard]] bool is(float number) const { return !isVertex() && value() == number; }
  friend auto operator<=>(const Node&, const Node&) = default;

 private:
  std::uint64_t word_ = 0;  // The CPU stalls on copying a struct whose members have just been written one by one.
};
using Nodes = std::array<Node, 4>;

/// When a number becomes known. Each repeat has a level of its own, above those of the repeats around it.
using Level = std::uint32_t;
inline constexpr Level kAtPlay = 0;     ///< Constants and arguments.
inline constexpr Level kWhenRead = 1;   ///< First values and tracked targets.
inline constexpr Level kRootCycle = 2;  ///< In each cycle of the timeline itself.

/// Its inputs are packed, because a graph can have tens of millions of these.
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
  std::uint8_t vertexInputs = 0;  ///< A bit for each.
  Level level = kAtPlay;
  std::array<std::uint32_t, 3> inputBits{};
  /// Of the vertices whose newest input this is, the one with the greatest inputs. 0 if there are none.
  std::uint32_t topUser = 0;

  [[nodiscard]] Node input(std::size_t i) const { return Node(inputBits[i], (vertexInputs >> i & 1) != 0); }
  [[nodiscard]] std::array<Node, 3> inputs() const { return {input(0), input(1), input(2)}; }
  /// Of a register, its number; of an entry, the field.
  [[nodiscard]] std::uint32_t index() const { return inputBits[0]; }
  /// Of an entry: the number that its maker gave it.
  [[nodiscard]] std::uint32_t number() const { return inputBits[1]; }
};

/// The arithmetic of one timeline, folded and simplified as it is made. A vertex comes after its inputs.
class Graph {
 public:
  using Value = Node;
  using Operator = format::Operator;
  using Replacement = std::function<Node(const Vertex& entry)>;

  Node constant(float value) {
    if (std::isfinite(value)) return Node(std::bit_cast<std::uint32_t>(value));
    overflowed_ = true;
    return {};
  }
  // These five make a new vertex each time.
  Node reg(std::uint32_t index, Level level);
  Node entry(Level level, std::uint32_t field, std::uint32_t number);
  Node cycle(Level level);
  Node period(Level level, std::uint32_t depth);
  /// A placeholder for the period of a scope, which the carry needs to replace. It is the entry of no field.
  Node periodOf(std::uint32_t scope) { return entry(kRootCycle + scope, format::kNone, scope); }

  Node cycleAngle(Level level, Node angle);
  Node apply(Operator op, Node a, Node b = {}, Node c = {}) {
    if (std::max({a, b, c}).isVertex()) return simplify(op, a, b, c);
    return constant(detail::foldValues(op, a.value(), b.value(), c.value()));
  }

  /// Replaces the entries of `level` and above in each node, and any such in their replacements.
  void replaceEntries(std::span<Node> nodes, Level level, const Replacement& replacement);
  /// False if replacing all the entries is sure to make no constant that overflows. Far cheaper than doing so.
  [[nodiscard]] bool mayOverflow(const Replacement& replacement) const;

  [[nodiscard]] const Vertex& operator[](Node node) const { return at(node.bits()); }
  [[nodiscard]] Level level(Node node) const { return node.isVertex() ? (*this)[node].level : kAtPlay; }
  [[nodiscard]] bool isOperation(Node node) const {
    return node.isVertex() && (*this)[node].kind == Vertex::Kind::kOperation;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Whether a constant that is not finite has been made since the last call.
  bool takeOverflow();
  /// Gives the vertices to a graph that may only be read. This one must then be cleared.
  Graph freeze();
  /// Keeps the memory.
  void clear();

 private:
  static constexpr std::uint32_t kChunkSize = 1 << 16;
  struct Rewrite {
    std::uint32_t bits = 0;
    std::uint32_t isVertex : 1 = 0;
    std::uint32_t pass : 31 = 0;
  };

  [[nodiscard]] const Vertex& at(std::uint32_t place) const { return chunks_[place / kChunkSize][place % kChunkSize]; }
  Vertex& at(std::uint32_t place) { return chunks_[place / kChunkSize][place % kChunkSize]; }
  [[nodiscard]] bool isOperation(Node node, Operator op) const { return isOperation(node) && (*this)[node].op == op; }
  Node simplify(Operator op, Node a, Node b, Node c);
  /// Finds the operation, or adds it.
  Node intern(Operator op, Level level, Node a, Node b = {}, Node c = {});
  Node add(const Vertex& vertex);

  std::vector<std::vector<Vertex>> chunks_;  // Growing one array would need room for it twice.
  std::uint32_t size_ = 0;
  HashIndex index_;  // The operations that are neither a top user nor unindexed.
  std::vector<std::uint32_t> unindexed_;
  std::vector<Rewrite> rewrites_;  // By vertex.
  std::uint32_t pass_ = 0;
  bool overflowed_ = false;
};

}  // namespace tween::flatten
