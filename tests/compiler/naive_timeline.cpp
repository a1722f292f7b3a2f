#include "naive_timeline.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numbers>
#include <set>
#include <sstream>

#include "tween/time.hpp"

namespace tween::test::naive {
namespace {

using Kind = Statement::Kind;
using Form = Operand::Form;
using Starts = std::map<std::size_t, Vector>;

struct BrokenRule {};

/// One run of a timeline, with all its cycles.
struct Context {
  double k = 0;
  std::size_t self = 0;
  std::vector<std::shared_ptr<Starts>> starts;  // Its own come last.
};

/// A statement that moves something; or, with a body, a whole pingPong.
struct Item {
  Flicks begin = 0;
  Flicks length = 0;
  std::vector<std::size_t> slots;
  const Statement* statement = nullptr;
  Context context;
  std::vector<Item> body;
  int cycles = 1;
};

/// Both lists are in source order.
struct Part {
  Flicks length = 0;
  std::vector<Item> items;
  std::vector<Event> events;

  void addEvents(const Part& other, Flicks begin) {
    for (const Event& event : other.events) events.push_back({begin + event.time, event.name});
  }
  void add(const Part& other, Flicks begin) {
    addEvents(other, begin);
    for (const Item& item : other.items) items.emplace_back(item).begin += begin;
    length = std::max(length, begin + other.length);
  }
  [[nodiscard]] std::set<std::size_t> slots() const {
    std::set<std::size_t> all;
    for (const Item& item : items) all.insert(item.slots.begin(), item.slots.end());
    return all;
  }
};

Flicks scaled(Flicks time, double factor) { return static_cast<Flicks>(static_cast<double>(time) * factor); }

void stretch(std::vector<Item>& items, double factor) {
  for (Item& item : items) {
    item.begin = scaled(item.begin, factor);
    item.length = scaled(item.length, factor);
    stretch(item.body, factor);
  }
}

std::vector<std::size_t> slotsOf(Property property, std::size_t entity) {
  const std::size_t base = entity * kSlotsPerEntity;
  if (property == Property::kXY) return {base + kX, base + kY};
  constexpr std::array<std::size_t, 6> kSlots{kX, kY, kX, kRotation, kRotation, kOrientation};
  return {base + kSlots[static_cast<std::size_t>(property)]};
}

double numberOf(const Operand& operand, double k) { return operand.number + (operand.addsK ? k : 0); }

Part expand(const std::vector<Timeline>& all, std::size_t index, int times, Context context);

Part expandStatement(const std::vector<Timeline>& all, const Statement& statement, const Context& context) {
  const std::size_t entity = statement.onOther ? 1 : context.self;
  if (statement.kind == Kind::kEmit) return {0, {}, {{0, statement.event}}};
  if (statement.kind != Kind::kRun) {
    return {statement.length, {{0, statement.length, slotsOf(statement.property, entity), &statement, context}}};
  }
  Part run =
      expand(all, statement.callee, statement.times, {numberOf(statement.value, context.k), entity, context.starts});
  stretch(run.items, statement.stretch);
  for (Event& event : run.events) event.time = scaled(event.time, statement.stretch);
  run.length = scaled(run.length, statement.stretch);
  return run;
}

Part expandCycle(const std::vector<Timeline>& all, const Timeline& timeline, const Context& context) {
  Part cycle;
  Flicks group = 0;
  std::multimap<std::size_t, std::pair<Flicks, Flicks>> holds;
  for (const Statement& statement : timeline.statements) {
    if (statement.kind == Kind::kStep) {
      if (!statement.event.empty()) cycle.events.push_back({cycle.length, statement.event});
      if (cycle.length + statement.length < group) throw BrokenRule();
      group = cycle.length + statement.length;
      cycle.length = std::max(cycle.length, group);
      continue;
    }
    const Part part = expandStatement(all, statement, context);
    const Flicks begin = group + statement.after;
    for (const std::size_t slot : part.slots()) {
      for (const auto& [held, span] : holds) {
        if (held == slot && begin < span.second && span.first < begin + part.length) throw BrokenRule();
      }
      holds.emplace(slot, std::pair(begin, begin + part.length));
    }
    cycle.add(part, begin);
  }
  return cycle;
}

Part expand(const std::vector<Timeline>& all, std::size_t index, int times, Context context) {
  const Timeline& timeline = all[index];
  const int cycles = times > 0 ? times : timeline.cycles;
  context.starts.push_back(std::make_shared<Starts>());
  Part whole;
  const Part first = expandCycle(all, timeline, context);
  if (cycles > 1 && first.length == 0) throw BrokenRule();
  if (timeline.pingPong && cycles > 1) {
    const std::set<std::size_t> slots = first.slots();
    whole.length = cycles * first.length;
    whole.items.push_back({0, whole.length, {slots.begin(), slots.end()}, nullptr, context, first.items, cycles});
    for (int cycle = 0; cycle < cycles; cycle += 2) whole.addEvents(first, cycle * first.length);
  } else {
    for (int cycle = 0; cycle < cycles; ++cycle) whole.add(expandCycle(all, timeline, context), cycle * first.length);
  }
  if (!timeline.onComplete.empty()) whole.events.push_back({whole.length, timeline.onComplete});
  return whole;
}

Vector product(const Vector& a, const Vector& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
          a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Vector slerp(const Vector& a, const Vector& b, double weight) {
  const double dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  const double angle = std::max(std::acos(std::min(std::abs(dot), 1.0)), 1e-9);
  Vector result{};
  for (std::size_t i = 0; i < 4; ++i) {
    result[i] =
        (a[i] * std::sin((1 - weight) * angle) + (dot < 0 ? -b[i] : b[i]) * std::sin(weight * angle)) / std::sin(angle);
  }
  return result;
}

Vector turnAbout(std::size_t axis, double angle) {
  Vector turn{0, 0, 0, std::cos(angle / 2)};
  turn[axis] = std::sin(angle / 2);
  return turn;
}

Vector valueOf(const Item& item, const Operand& operand, std::size_t slot) {
  const Vector& start = item.context.starts.back()->at(slot);
  const double number = numberOf(operand, item.context.k);
  if (item.statement->property == Property::kOrientation) {
    const Vector turn = turnAbout(operand.axis, number);
    return operand.form == Form::kPlain ? turn : product(start, turn);
  }
  if (operand.form == Form::kPlain) return {number};
  return {operand.form == Form::kStartPlus ? start[0] + number : start[0] * number};
}

using Course = std::function<Vector(Flicks)>;

Course courseOf(const Item& item, std::size_t slot, const Vector& current) {
  const Statement& statement = *item.statement;
  const bool isQuat = statement.property == Property::kOrientation;
  for (const auto& starts : item.context.starts) starts->emplace(slot, current);
  const Vector from = statement.from ? valueOf(item, *statement.from, slot) : current;
  Vector to = valueOf(item, statement.value, slot);
  if (statement.kind == Kind::kAdjust) to = isQuat ? product(from, to) : Vector{from[0] + to[0]};
  if (statement.kind == Kind::kTo && statement.property == Property::kShortest) {
    to[0] = from[0] + std::remainder(to[0] - from[0], 2 * std::numbers::pi);
  }
  const bool turns = isQuat && statement.kind == Kind::kAdjust && statement.value.form == Form::kPlain;
  const double angle = numberOf(statement.value, item.context.k);
  return [=, length = item.length, quadIn = statement.quadIn, axis = statement.value.axis](Flicks time) {
    if (time >= length) return to;
    const double t = static_cast<double>(time) / static_cast<double>(length);
    const double weight = quadIn ? t * t : t;
    if (turns) return product(from, turnAbout(axis, angle * weight));
    return isQuat ? slerp(from, to, weight) : Vector{from[0] + (to[0] - from[0]) * weight};
  };
}

std::function<State(Flicks)> follow(std::vector<Item> items, const State& first) {
  struct Segment {
    std::size_t slot;
    Flicks begin;
    Course course;
  };
  std::stable_sort(items.begin(), items.end(), [](const Item& a, const Item& b) {
    return std::pair(a.begin, a.length > 0) < std::pair(b.begin, b.length > 0);
  });
  std::vector<Segment> segments;
  State state = first;
  for (const Item& item : items) {
    const auto body = std::make_shared<std::function<State(Flicks)>>(follow(item.body, state));
    for (const std::size_t slot : item.slots) {
      const Course mirrored = [body, slot, length = item.length, cycle = item.length / item.cycles](Flicks time) {
        const Flicks phase = std::min(time, length) % (2 * cycle);
        return (*body)(std::min(phase, 2 * cycle - phase))[slot];
      };
      segments.push_back({slot, item.begin, item.statement != nullptr ? courseOf(item, slot, state[slot]) : mirrored});
      state[slot] = segments.back().course(item.length);
    }
  }
  return [segments = std::move(segments), first](Flicks time) {
    std::array<const Segment*, std::tuple_size_v<State>> latest{};
    for (const Segment& segment : segments) {
      if (segment.begin <= time) latest[segment.slot] = &segment;
    }
    State result = first;
    for (const Segment* segment : latest) {
      if (segment != nullptr) result[segment->slot] = segment->course(time - segment->begin);
    }
    return result;
  };
}

std::string timeText(Flicks time) { return std::to_string(Time::fromFlicks(time).seconds() * 1000) + "ms"; }

std::string textOf(const Operand& operand, Property property) {
  constexpr std::array kAxes{"(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)"};
  constexpr std::array kForms{"", "start + ", "start * "};
  std::ostringstream text;
  text << kForms[static_cast<std::size_t>(operand.form)];
  if (property == Property::kOrientation) text << "axisAngle(" << kAxes[operand.axis] << ", ";
  text << (property == Property::kOrientation ? "" : "(") << operand.number << (operand.addsK ? " + k)" : ")");
  return text.str();
}

std::string textOf(const Statement& statement, const std::vector<Timeline>& all) {
  constexpr std::array kWords{"to ", "adjust ", "set ", "emit ", "run ", "step "};
  constexpr std::array kProperties{"translateX ", "translateY ",       "translateXY ",
                                   "rotation ",   "rotationShortest ", "rotate3D "};
  std::ostringstream text;
  text << kWords[static_cast<std::size_t>(statement.kind)];
  if (statement.kind == Kind::kStep) {
    text << timeText(statement.length) << (statement.event.empty() ? "" : " emit ") << statement.event;
    return text.str();
  }
  if (statement.kind == Kind::kEmit) {
    text << statement.event;
  } else if (statement.kind == Kind::kRun) {
    text << "t" << statement.callee << "(e, " << textOf(statement.value, Property::kX) << ")";
    if (statement.times > 0) text << " times " << statement.times;
    const int cycles = statement.times > 0 ? statement.times : all[statement.callee].cycles;
    const Flicks length = cycles * expand(all, statement.callee, 1, {}).length;
    if (statement.stretch != 1) text << " for " << timeText(scaled(length, statement.stretch));
  } else {
    text << kProperties[static_cast<std::size_t>(statement.property)] << textOf(statement.value, statement.property);
    if (statement.from) text << " from " << textOf(*statement.from, statement.property);
    if (statement.kind != Kind::kSet)
      text << " over " << timeText(statement.length) << (statement.quadIn ? " quadIn" : "");
  }
  if (statement.after > 0) text << " after " << timeText(statement.after);
  text << (statement.onOther ? " on e" : "");
  return text.str();
}

}  // namespace

std::optional<Outcome> play(const std::vector<Timeline>& timelines, const State& first, double k) {
  try {
    Part whole = expand(timelines, timelines.size() - 1, 0, {k});
    std::stable_sort(whole.events.begin(), whole.events.end(),
                     [](const Event& a, const Event& b) { return a.time < b.time; });
    return Outcome{whole.length, follow(whole.items, first), whole.events};
  } catch (const BrokenRule&) {
    return std::nullopt;
  }
}

std::string sourceOf(const std::vector<Timeline>& timelines) {
  std::ostringstream text;
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    const Timeline& timeline = timelines[i];
    text << "timeline t" << i << "(e: entity, k: float) {\n";
    for (const Statement& statement : timeline.statements) text << "  " << textOf(statement, timelines) << "\n";
    if (!timeline.onComplete.empty()) text << "  onComplete " << timeline.onComplete << "\n";
    text << (timeline.pingPong ? "  pingPong " : "  loop ") << timeline.cycles - 1 << "\n}\n";
  }
  return text.str();
}

}  // namespace tween::test::naive
