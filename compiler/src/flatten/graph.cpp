#include "flatten/graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "check/terms.hpp"

namespace tween::flatten {

using Kind = Vertex::Kind;

Node Graph::constant(float value) {
  if (std::isfinite(value)) return Node(std::bit_cast<std::uint32_t>(value));
  overflowed_ = true;
  return {};
}

bool Graph::takeOverflow() { return std::exchange(overflowed_, false); }

Node Graph::reg(std::uint32_t index, Level level) {
  return add({.kind = Kind::kRegister, .level = level, .inputBits = {index}});
}

Node Graph::entry(Level level, std::uint32_t field) { return intern(Kind::kEntry, Operator::kAdd, level, Node(field)); }

Node Graph::cycle(Level level) { return intern(Kind::kOperation, Operator::kCycle, level, {}); }

Node Graph::cycleAngle(Level level, Node angle) {
  return angle.is(0) ? angle : intern(Kind::kOperation, Operator::kCycleAngle, level, angle);
}

std::optional<Node> Graph::simplify(Operator op, Node a, Node b, Node c) const {
  const auto isNegation = [&](Node node, Node of) {
    return isOperation(node, Operator::kSubtract) && (*this)[node].input(0).is(0) && (*this)[node].input(1) == of;
  };
  switch (op) {
    case Operator::kAdd:
      if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
      if (isNegation(a, b) || isNegation(b, a)) return Node{};
      break;
    case Operator::kSubtract:
      if (b.is(0)) return a;
      if (a == b) return Node{};
      break;
    case Operator::kMultiply:
      if (a.is(0) || b.is(0)) return Node{};
      if (a.is(1) || b.is(1)) return a.is(1) ? b : a;
      break;
    case Operator::kDivide:
      if (b.is(1)) return a;
      break;
    case Operator::kIfZero:
      if (!a.isVertex() || b == c) return a.is(0) ? b : c;
      break;
    // These two do nothing the second time, which is what spares most loops over them a carry.
    case Operator::kNearestAngle:
      if (a == b || (isOperation(a, op) && (*this)[a].input(1) == b)) return a;
      break;
    case Operator::kOrElse:
      if (isOperation(b, op) && (*this)[b].input(0) == a) return b;
      break;
    default: break;
  }
  return std::nullopt;
}

Node Graph::apply(Operator op, Node a, Node b, Node c) {
  if (!a.isVertex() && !b.isVertex() && !c.isVertex())
    return constant(check::fold(op, a.value(), b.value(), c.value()));
  if (const std::optional<Node> simpler = simplify(op, a, b, c)) return *simpler;
  return intern(Kind::kOperation, op, std::max({level(a), level(b), level(c)}), a, b, c);
}

Node Graph::intern(Kind kind, Operator op, Level level, Node a, Node b, Node c) {
  const auto usesEntry = [&](Node input) { return input.isVertex() && (*this)[input].usesEntry; };
  const Vertex vertex{kind,
                      op,
                      kind == Kind::kEntry || usesEntry(a) || usesEntry(b) || usesEntry(c),
                      static_cast<std::uint8_t>(int{a.isVertex()} | int{b.isVertex()} << 1 | int{c.isVertex()} << 2),
                      level,
                      {a.bits(), b.bits(), c.bits()}};
  const auto isIt = [&](std::uint32_t place) {
    const Vertex& other = vertices_[place];
    return other.input(1) == b && other.input(0) == a && other.input(2) == c && other.op == op &&
           other.level == level && other.kind == kind;
  };
  const auto next = static_cast<std::uint32_t>(vertices_.size());
  if (const Node newest = std::max({a, b, c}); newest.isVertex()) {
    std::uint32_t& firstUser = firstUsers_[newest.bits()];
    if (firstUser == 0) {
      firstUser = next;
      return add(vertex);
    }
    if (isIt(firstUser)) return Node(firstUser, true);
  }
  std::uint64_t hash = keyOf(level, static_cast<std::uint32_t>(op));
  for (const Node input : {a, b, c}) hash = hash * 0x9E3779B97F4A7C15 + input.bits();
  const auto [place, isNew] = index_.findOrAdd(hash, next, isIt);
  return isNew ? add(vertex) : Node(place, true);
}

Node Graph::add(const Vertex& vertex) {
  vertices_.push_back(vertex);
  firstUsers_.push_back(0);
  return Node(static_cast<std::uint32_t>(vertices_.size() - 1), true);
}

Graph Graph::freeze() {
  Graph frozen;
  frozen.vertices_ = std::move(vertices_);
  return frozen;
}

void Graph::clear() {
  vertices_.clear();
  firstUsers_.clear();
  index_ = {};
  rewrites_.clear();
  overflowed_ = false;
}

// Simplifying does not change what a vertex comes to. So one that would fold to a constant comes to that constant
// whatever the registers and cycles are, and it is enough to try the graph with any numbers for those.
bool Graph::mayOverflow(const Replacement& replacement) const {
  std::vector<float> values(vertices_.size(), std::numeric_limits<float>::quiet_NaN());
  std::vector<std::uint32_t> pending;
  const auto valueOf = [&](Node node) {
    if (!node.isVertex()) return node.value();
    if (std::isnan(values[node.bits()])) pending.push_back(node.bits());
    return values[node.bits()];
  };
  for (std::uint32_t root = 0; root < values.size(); ++root) {
    for (valueOf(Node(root, true)); !pending.empty();) {
      const std::uint32_t place = pending.back();
      const Vertex& vertex = vertices_[place];
      // Small and all different, so that few sums of arguments overflow or divide by zero.
      float value = 1 / (static_cast<float>(place) + std::numbers::pi_v<float>);
      if (vertex.kind == Kind::kEntry) value = valueOf(replacement(vertex));
      if (vertex.kind == Kind::kOperation)
        value = check::fold(vertex.op, valueOf(vertex.input(0)), valueOf(vertex.input(1)), valueOf(vertex.input(2)));
      if (pending.back() != place) continue;
      if (!std::isfinite(value)) return true;
      values[place] = value;
      pending.pop_back();
    }
  }
  return false;
}

void Graph::replaceEntries(std::span<Node> nodes, Level level, const Replacement& replacement) {
  ++pass_;
  rewrites_.resize(vertices_.size());
  // Chains can be as long as the timeline, so the walk keeps its own stack.
  std::vector<Node> pending;
  const auto resolve = [&](Node& node) {
    if (!node.isVertex() || !(*this)[node].usesEntry || (*this)[node].level < level) return true;
    const bool isDone = rewrites_[node.bits()].pass == pass_;
    if (isDone) {
      node = rewrites_[node.bits()].node;
    } else {
      pending.push_back(node);
    }
    return isDone;
  };

  for (Node& root : nodes) {
    if (resolve(root)) continue;
    while (!pending.empty()) {
      const Node node = pending.back();
      const Vertex vertex = (*this)[node];
      std::array<Node, 3> inputs = vertex.inputs();
      if (vertex.kind == Kind::kEntry) inputs = {replacement(vertex)};
      bool isReady = true;
      for (Node& input : inputs) isReady = resolve(input) && isReady;
      if (!isReady) continue;

      const auto [a, b, c] = inputs;
      Node result = a;
      if (vertex.kind == Kind::kOperation) {
        result = vertex.op == Operator::kCycleAngle ? cycleAngle(vertex.level, a) : apply(vertex.op, a, b, c);
      }
      rewrites_[node.bits()] = {pass_, result};
      pending.pop_back();
    }
    resolve(root);
  }
}

}  // namespace tween::flatten
