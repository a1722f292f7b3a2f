#include "flatten/graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace tween::flatten {
namespace {

using Kind = Vertex::Kind;

std::uint64_t hashOf(const Vertex& vertex) {
  std::uint64_t hash = keyOf(vertex.level, static_cast<std::uint32_t>(vertex.op));
  const std::array<Node, 3> inputs = vertex.inputs();
  const Node newest = std::max({inputs[0], inputs[1], inputs[2]});
  for (const Node input : inputs) hash = (hash + (input == newest ? 0 : input.bits())) * 0x9E3779B97F4A7C15;
  // Added last, so that like operations on vertices of nearly one age are neighbours in the index.
  return hash + newest.bits();
}

std::uint64_t sumOfInputs(const Vertex& vertex) {
  return std::uint64_t{vertex.inputBits[0]} + vertex.inputBits[1] + vertex.inputBits[2];
}

}  // namespace

bool Graph::takeOverflow() { return std::exchange(overflowed_, false); }

Node Graph::reg(std::uint32_t index, Level level) {
  return add({.kind = Kind::kRegister, .level = level, .inputBits = {index}});
}

Node Graph::entry(Level level, std::uint32_t field, std::uint32_t number) {
  return add({.kind = Kind::kEntry, .usesEntry = true, .level = level, .inputBits = {field, number}});
}

Node Graph::cycle(Level level) { return add({.op = Operator::kCycle, .level = level}); }

Node Graph::period(Level level, std::uint32_t depth) {
  return add({.op = Operator::kPeriod, .level = level, .inputBits = {constant(static_cast<float>(depth)).bits()}});
}

Node Graph::cycleAngle(Level level, Node angle) {
  return angle.is(0) ? angle : intern(Operator::kCycleAngle, level, angle);
}

Node Graph::simplify(Operator op, Node a, Node b, Node c) {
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
  return intern(op, std::max({level(a), level(b), level(c)}), a, b, c);
}

// A search of a large index is a cache miss, which costs more than all else that a vertex needs. But most operations
// are the only user of their newest input, or add ever more to it. Comparing with that input's top user shows that they
// are new, so the index is brought up to date only when it has to be searched.
Node Graph::intern(Operator op, Level level, Node a, Node b, Node c) {
  const auto usesEntry = [&](Node input) { return input.isVertex() && (*this)[input].usesEntry; };
  const Vertex vertex{Kind::kOperation,
                      op,
                      usesEntry(a) || usesEntry(b) || usesEntry(c),
                      static_cast<std::uint8_t>(int{a.isVertex()} | int{b.isVertex()} << 1 | int{c.isVertex()} << 2),
                      level,
                      {a.bits(), b.bits(), c.bits()}};
  const auto isIt = [&](std::uint32_t place) {
    const Vertex& other = at(place);
    return other.input(1) == b && other.input(0) == a && other.input(2) == c && other.op == op && other.level == level;
  };
  if (const Node newest = std::max({a, b, c}); newest.isVertex()) {
    std::uint32_t& top = at(newest.bits()).topUser;
    if (top == 0 || sumOfInputs(vertex) > sumOfInputs(at(top))) {
      if (top != 0) unindexed_.push_back(top);
      top = size_;
      return add(vertex);
    }
    if (isIt(top)) return Node(top, true);
  }
  for (const std::uint32_t place : unindexed_)
    index_.findOrAdd(hashOf(at(place)), place, [](std::uint32_t /*other*/) { return false; });
  unindexed_.clear();
  const auto [place, isNew] = index_.findOrAdd(hashOf(vertex), size_, isIt);
  return isNew ? add(vertex) : Node(place, true);
}

Node Graph::add(const Vertex& vertex) {
  const std::uint32_t chunk = size_ / kChunkSize;
  if (chunk == chunks_.size()) chunks_.emplace_back().reserve(chunk == 0 ? 8 : kChunkSize);
  chunks_[chunk].push_back(vertex);
  return Node(size_++, true);
}

Graph Graph::freeze() {
  Graph frozen;
  for (std::size_t i = 0; i * kChunkSize < size_; ++i) frozen.chunks_.push_back(std::move(chunks_[i]));
  frozen.size_ = size_;
  return frozen;
}

void Graph::clear() {
  for (std::size_t i = 0; i * kChunkSize < size_; ++i) chunks_[i].clear();
  size_ = 0;
  index_ = {};
  unindexed_.clear();
  rewrites_.clear();
  overflowed_ = false;
}

// Simplifying does not change what a vertex comes to. So one that would fold to a constant comes to that constant
// whatever the registers and cycles are, and it is enough to try the graph with any numbers for those.
bool Graph::mayOverflow(const Replacement& replacement) const {
  std::vector<float> values(size_, std::numeric_limits<float>::quiet_NaN());
  std::vector<std::uint32_t> pending;
  const auto valueOf = [&](Node node) {
    if (!node.isVertex()) return node.value();
    if (std::isnan(values[node.bits()])) pending.push_back(node.bits());
    return values[node.bits()];
  };
  for (std::uint32_t root = 0; root < values.size(); ++root) {
    for (valueOf(Node(root, true)); !pending.empty();) {
      const std::uint32_t place = pending.back();
      const Vertex& vertex = at(place);
      // Small and all different, so that few sums of arguments overflow or divide by zero.
      float value = 1 / (static_cast<float>(place) + std::numbers::pi_v<float>);
      if (vertex.kind == Kind::kEntry) value = valueOf(replacement(vertex));
      if (vertex.kind == Kind::kOperation)
        value =
            detail::foldValues(vertex.op, valueOf(vertex.input(0)), valueOf(vertex.input(1)), valueOf(vertex.input(2)));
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
  rewrites_.resize(size_);
  // Chains can be as long as the timeline, so the walk keeps its own stack.
  std::vector<Node> pending;
  const auto resolve = [&](Node& node) {
    if (!node.isVertex() || !(*this)[node].usesEntry || (*this)[node].level < level) return true;
    const Rewrite rewrite = rewrites_[node.bits()];
    const bool isDone = rewrite.pass == pass_;
    if (isDone) {
      node = Node(rewrite.bits, rewrite.isVertex != 0);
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
      rewrites_[node.bits()] = {result.bits(), result.isVertex(), pass_ & 0x7FFFFFFF};
      pending.pop_back();
    }
    resolve(root);
  }
}

}  // namespace tween::flatten
