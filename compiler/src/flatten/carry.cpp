#include "flatten/carry.hpp"

#include <cmath>
#include <numbers>

namespace tween::flatten {

using format::Operator;

Node inPeriod(Graph& graph, Node node, Level level, Node period) {
  graph.replaceEntries({&node, 1}, level, [&](const Vertex& /*placeholder*/) { return period; });
  return node;
}

Carry::Carry(const Loop& loop, Graph& graph, Algebra& algebra, const std::vector<bool>& isUnit)
    : loop_(loop),
      graph_(graph),
      math_(graph),
      algebra_(algebra),
      isUnit_(isUnit),
      entries_(loop.targets.size()),
      after_(loop.exits.begin(), loop.exits.end()),
      isDone_(loop.targets.size()) {
  for (std::size_t field = 0; field < loop.targets.size(); ++field) {
    if (!isDone_[field]) carry(field);
  }
}

std::size_t Carry::placeOf(std::uint32_t target) const {
  return static_cast<std::size_t>(std::lower_bound(loop_.targets.begin(), loop_.targets.end(), target) -
                                  loop_.targets.begin());
}

bool Carry::isEntry(Node node, std::uint32_t target) const {
  return graph_.level(node) == loop_.level && graph_[node].kind == Vertex::Kind::kEntry &&
         graph_[node].index() == target;
}

Node Carry::cycle() {
  if (!cycle_.isVertex()) cycle_ = graph_.cycle(loop_.level);
  return cycle_;
}

bool Carry::isAffine(const Value& value, std::size_t field) const {
  return isEntry(value.base, loop_.targets[field]) && isFixed(value.scale) && isFixed(value.offset);
}

Node Carry::countBy(std::int64_t cycles) {
  return graph_.constant(loop_.cycles == kForever ? 0 : static_cast<float>(cycles));
}

void Carry::carry(std::size_t field) {
  const Value& before = loop_.before[field];
  const Value& exit = loop_.exits[field];
  if (loop_.draws && carryDraws(field)) return;
  if (exit.rotation != format::kNone && carryRotation(Rotation(algebra_.rotation(exit.rotation)), exit.rotation))
    return;

  if (isFixed(exit.node)) {
    entries_[field] = graph_.apply(Operator::kIfZero, cycle(), before.node, exit.node);
  } else if (isAffine(exit, field) && exit.scale.is(1)) {
    entries_[field] = math_.add(before.node, math_.multiply(cycle(), exit.offset));
    after_[field] = algebra_.add(before, math_.multiply(countBy(loop_.cycles), exit.offset));
    after_[field].compounds = std::max(after_[field].compounds, std::min(exit.compounds, loop_.level - 1));
  } else if (algebra_.compounds(exit) < loop_.level) {
    carryDrift(field);
  } else {
    refuse(field, false);
  }
}

void Carry::refuse(std::size_t field, bool sumsDraws) {
  if (!compounded_) sumsDraws_ = sumsDraws;
  compounded_ = compounded_.value_or(loop_.targets[field]);
  entries_[field] = loop_.before[field].node;
  after_[field] = loop_.before[field];
}

Carry::Needs Carry::needsOf(std::size_t field) {
  Needs needs;
  Node node = loop_.exits[field].node;
  // What takes their place must be no constant, which might seem to overflow.
  graph_.replaceEntries({&node, 1}, loop_.level, [&](const Vertex& entry) {
    entry.index() == format::kNone ? void(needs.period = true) : void(needs.entries.insert(entry.index()));
    return cycle();
  });
  return needs;
}

bool Carry::carryDraws(std::size_t field) {
  const Needs needs = needsOf(field);
  const auto isDrawn = [&](std::uint32_t target) { return needsOf(placeOf(target)).period; };
  if (!needs.period && std::ranges::none_of(needs.entries, isDrawn)) return false;
  if (!needs.entries.empty()) {
    refuse(field, true);
    return true;
  }
  const Node exit = loop_.exits[field].node;
  const Node count = cycle();
  const Node last = inPeriod(graph_, exit, loop_.level, math_.subtract(count, graph_.constant(1)));
  entries_[field] = graph_.apply(Operator::kIfZero, count, loop_.before[field].node, last);
  after_[field] = algebra_.opaque(inPeriod(graph_, exit, loop_.level, countBy(loop_.cycles - 1)));
  return true;
}

// A body with a shortest-way angle or a tracker in it may do anything in its first cycle, but from there on each cycle
// adds the same: whole turns, or nothing.
void Carry::carryDrift(std::size_t field) {
  const Value first = inFirstCycle(loop_.exits[field], field);
  Others others;
  const Node second = inNextCycle(field, first.node, others);
  if (!others.empty()) return carryFacing(field, first, others);
  const Node drift = math_.subtract(second, first.node);

  const Node count = cycle();
  const Node later = math_.add(first.node, math_.multiply(math_.subtract(count, graph_.constant(1)), drift));
  entries_[field] = graph_.apply(Operator::kIfZero, count, loop_.before[field].node, later);
  after_[field] = algebra_.opaque(math_.add(first.node, math_.multiply(countBy(loop_.cycles - 1), drift)),
                                  algebra_.compounds(first));
}

Node Carry::inNextCycle(std::size_t field, Node own, Others& others) {
  Node node = loop_.exits[field].node;
  graph_.replaceEntries({&node, 1}, loop_.level, [&](const Vertex& entry) {
    return entry.index() == loop_.targets[field] ? own : others.try_emplace(entry.index(), own).first->second;
  });
  return node;
}

// An angle that faces along a path depends on where the path begins. That may differ in the first cycle, so the angle
// adds the same only from the second on.
void Carry::carryFacing(std::size_t field, const Value& first, Others& others) {
  for (auto& [target, node] : others) node = inFirstCycle(loop_.exits[placeOf(target)], placeOf(target)).node;
  const Node second = inNextCycle(field, first.node, others);
  const Node drift = math_.subtract(inNextCycle(field, second, others), second);

  const Node count = cycle();
  const Node later = math_.add(second, math_.multiply(math_.subtract(count, graph_.constant(2)), drift));
  const Node afterFirst = graph_.apply(Operator::kIfZero, math_.subtract(count, graph_.constant(1)), first.node, later);
  entries_[field] = graph_.apply(Operator::kIfZero, count, loop_.before[field].node, afterFirst);
  after_[field] =
      algebra_.opaque(math_.add(second, math_.multiply(countBy(loop_.cycles - 2), drift)), algebra_.compounds(first));
}

bool Carry::carryRotation(const Rotation& body, std::uint32_t index) {
  std::array<std::size_t, 4> fields{};
  Values before;
  for (std::size_t i = 0; i < 4; ++i) {
    if (!isEntry(body.source[i], body.targets[i]) || !isFixed(body.factor[i])) return false;
    fields[i] = placeOf(body.targets[i]);
    if (loop_.exits[fields[i]].rotation != index) return false;
    before[i] = loop_.before[fields[i]];
  }

  // Turning k times by the factor is one turn about its axis, by k times its angle.
  const Node half = graph_.apply(Operator::kAtan2, math_.length(std::span(body.factor).first(3)), body.factor[3]);
  const Node count = countBy(loop_.cycles);
  const double wholeAngle =
      count.is(0) || half.isVertex() ? 0 : double{half.value()} * static_cast<double>(loop_.cycles);
  const Node total = half.isVertex() ? math_.multiply(half, count)
                                     : graph_.constant(static_cast<float>(std::fmod(wholeAngle, 2 * std::numbers::pi)));

  const Rotation first = algebra_.rotationOf(before, body.targets, isUnit_[body.targets[0]]);
  const Nodes unit = math_.product(first.base, first.factor);
  const Nodes entries = math_.product(unit, math_.turn(body.factor, graph_.cycleAngle(loop_.level, half)));
  const Values after = algebra_.turn(first, math_.turn(body.factor, total));
  for (std::size_t i = 0; i < 4; ++i) {
    entries_[fields[i]] = entries[i];
    after_[fields[i]] = after[i];
    isDone_[fields[i]] = true;
  }
  return true;
}

Value Carry::inFirstCycle(const Value& value, std::size_t field) {
  if (isFixed(value.node)) return value;
  const Value& before = loop_.before[field];
  if (isAffine(value, field)) return algebra_.add(algebra_.multiply(before, value.scale), value.offset);
  Node node = value.node;
  graph_.replaceEntries({&node, 1}, loop_.level, [&](const Vertex& entry) {
    return entry.index() == format::kNone ? Node{} : loop_.before[placeOf(entry.index())].node;
  });
  const Level own = algebra_.compounds(value);
  return algebra_.opaque(node, own >= loop_.level ? graph_.level(node) : std::max(own, algebra_.compounds(before)));
}

}  // namespace tween::flatten
