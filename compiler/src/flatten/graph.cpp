#include "flatten/graph.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "check/terms.hpp"

namespace tween::flatten {
namespace {

std::uint64_t hashOf(const Vertex& vertex) {
  std::uint64_t hash = std::uint64_t{vertex.level} << 16 | static_cast<std::uint64_t>(vertex.kind) << 8 |
                       static_cast<std::uint64_t>(vertex.op);
  for (const Node input : vertex.inputs.all())
    hash = hash * 0x9E3779B97F4A7C15 + (std::uint64_t{input.bits} << 1 | std::uint64_t{input.isVertex});
  return hash;
}

/// A constant if all its inputs are.
Node newestInputOf(const Vertex& vertex) {
  Node newest;
  for (const Node input : vertex.inputs.all()) {
    if (input.isVertex && input.bits >= newest.bits) newest = input;
  }
  return newest;
}

}  // namespace

Node Graph::constant(float value) {
  if (std::isfinite(value)) return {std::bit_cast<std::uint32_t>(value), false};
  overflowed_ = true;
  return {};
}

bool Graph::takeOverflow() { return std::exchange(overflowed_, false); }

Node Graph::reg(std::uint32_t index, Level level) {
  return intern({.kind = Vertex::Kind::kRegister, .level = level, .inputs = {Node{index}}});
}

Node Graph::entry(Level level, std::uint32_t field) {
  return intern({.kind = Vertex::Kind::kEntry, .usesEntry = true, .level = level, .inputs = {Node{field}}});
}

Node Graph::cycle(Level level) { return intern({.op = Operator::kCycle, .level = level}); }

Node Graph::cycleAngle(Level level, Node angle) {
  if (angle.is(0)) return angle;
  return intern({.op = Operator::kCycleAngle,
                 .usesEntry = angle.isVertex && (*this)[angle].usesEntry,
                 .level = level,
                 .inputs = {angle}});
}

std::optional<Node> Graph::simplify(Operator op, Node a, Node b, Node c) const {
  const auto isNegation = [&](Node node, Node of) {
    return isOperation(node, Operator::kSubtract) && (*this)[node].inputs[0].is(0) && (*this)[node].inputs[1] == of;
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
      if (!a.isVertex || b == c) return a.is(0) ? b : c;
      break;
    // These two do nothing the second time, which is what spares most loops over them a carry.
    case Operator::kNearestAngle:
      if (a == b || (isOperation(a, op) && (*this)[a].inputs[1] == b)) return a;
      break;
    case Operator::kOrElse:
      if (isOperation(b, op) && (*this)[b].inputs[0] == a) return b;
      break;
    default: break;
  }
  return std::nullopt;
}

Node Graph::apply(Operator op, Node a, Node b, Node c) {
  if (!a.isVertex && !b.isVertex && !c.isVertex) return constant(check::fold(op, a.value(), b.value(), c.value()));
  if (const std::optional<Node> simpler = simplify(op, a, b, c)) return *simpler;
  Vertex vertex{.op = op, .inputs = {a, b, c}};
  for (const Node input : vertex.inputs.all()) {
    vertex.level = std::max(vertex.level, level(input));
    vertex.usesEntry = vertex.usesEntry || (input.isVertex && (*this)[input].usesEntry);
  }
  return intern(vertex);
}

Node Graph::intern(const Vertex& vertex) {
  const auto isIt = [&](std::uint32_t place) { return vertices_[place] == vertex; };
  const auto next = static_cast<std::uint32_t>(vertices_.size());
  std::uint32_t place = 0;
  if (const Node input = newestInputOf(vertex); input.isVertex) {
    if (firstUsers_[input.bits] == 0) firstUsers_[input.bits] = next;
    place = firstUsers_[input.bits];
  }
  if (place == 0 || (place != next && !isIt(place))) place = index_.findOrAdd(hashOf(vertex), next, isIt).first;
  if (place == next) {
    vertices_.push_back(vertex);
    firstUsers_.push_back(0);
  }
  return {place, true};
}

void Graph::freeze() {
  Graph frozen;
  frozen.vertices_ = std::move(vertices_);
  *this = std::move(frozen);
}

void Graph::replaceEntries(std::span<Node> nodes, Level level, const Replacement& replacement) {
  ++pass_;
  rewrites_.resize(vertices_.size());
  // Chains can be as long as the timeline, so the walk keeps its own stack.
  std::vector<Node> pending;
  const auto resolve = [&](Node& node) {
    if (!node.isVertex || !(*this)[node].usesEntry || (*this)[node].level < level) return true;
    const bool isDone = rewrites_[node.bits].pass == pass_;
    if (isDone) {
      node = rewrites_[node.bits].node;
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
      std::array<Node, 3> inputs = vertex.inputs.all();
      if (vertex.kind == Vertex::Kind::kEntry) inputs = {replacement(vertex)};
      bool isReady = true;
      for (Node& input : inputs) isReady = resolve(input) && isReady;
      if (!isReady) continue;

      const auto [a, b, c] = inputs;
      Node result = a;
      if (vertex.kind == Vertex::Kind::kOperation) {
        result = vertex.op == Operator::kCycleAngle ? cycleAngle(vertex.level, a) : apply(vertex.op, a, b, c);
      }
      rewrites_[node.bits] = {pass_, result};
      pending.pop_back();
    }
    resolve(root);
  }
}

}  // namespace tween::flatten
