#include <algorithm>
#include <functional>
#include <utility>

#include "encode/module_writer.hpp"

namespace tween::encode {
namespace {

using flatten::EaseRef;
using flatten::kAtPlay;
using flatten::Node;
using format::Instruction;
using format::kNone;
using format::Range;
using format::Slot;

/// What owns code: an instruction, a block, or the timeline's setup.
using Site = std::uint32_t;
constexpr Site kSetup = 0;
constexpr Site siteOfBlock(std::uint32_t block) { return 2 * block + 1; }
constexpr Site siteOfInstruction(std::uint32_t instruction) { return 2 * instruction + 2; }

/// The sites that need an operation. Most are needed by two, as the end of one tween is the beginning of the next, and
/// each of those works it out for itself. One that more need goes to the block around them, so that the code stays
/// linear in the source while an instruction runs little that is not its own.
struct Users {
  std::array<Site, 2> sites{};
  std::uint8_t count = 0;  ///< 3 for any more.

  void add(Site site) {
    if (count > 2 || (count > 0 && sites[0] == site) || (count > 1 && sites[1] == site)) return;
    if (count < 2) sites[count] = site;
    ++count;
  }
};

/// An operation that a site runs. A site's steps are a list, in the order in which they run.
struct Step {
  std::uint32_t vertex = 0;
  std::uint32_t next = kNone;
};

class TimelineEncoder {
 public:
  TimelineEncoder(flatten::FlatTimeline& flat, ModuleWriter& writer)
      : flat_(flat),
        graph_(flat.graph),
        timeline_(flat.shape),
        writer_(writer),
        firstDerived_(format::layoutOf(flat.shape).derived),
        users_(graph_.size()),
        places_(graph_.size(), kNone),
        registers_(graph_.size(), kNone),
        curves_(flat.curves.size(), kNone),
        firstSteps_(2 * std::max(timeline_.blocks.size(), timeline_.instructions.size()) + 1, kNone) {}

  void run() {
    timeline_.operands.resize(flat_.operands.size());
    for (const format::Track& track : timeline_.tracks) encodeTrack(track.block, track.fields.size());
    for (const format::Track& track : timeline_.overlays) encodeTrack(track.block, track.fields.size());
    for (std::size_t i = 0; i < timeline_.trackers.size(); ++i) {
      encodeTrack(timeline_.trackers[i].block, 1);
      for (const Node node : flat_.trackerValues[i]) timeline_.trackers[i].value.push_back(slot(node));
      std::ranges::transform(flat_.trackerSprings[i], timeline_.trackers[i].spring.begin(),
                             [&](Node node) { return slot(node); });
    }
    for (std::size_t i = 0; i < timeline_.emits.size(); ++i) encodeEmit(timeline_.emits[i], flat_.emitValues[i]);
    encodeSetup();
  }

 private:
  /// Whether the operation belongs to the code that is being made: that of a track, or else the setup.
  [[nodiscard]] bool needsCode(Node node) const {
    return graph_.isOperation(node) && inSetup_ == (graph_.level(node) == kAtPlay);
  }

  void need(Node node, Site site) {
    if (!needsCode(node)) return;
    if (users_[node.bits()].count == 0) {
      pending_.push_back(node);
      std::push_heap(pending_.begin(), pending_.end());
    }
    users_[node.bits()].add(site);
  }

  std::span<const Node> nodesOf(const Instruction& instruction) const {
    return std::span(flat_.operands)
        .subspan(instruction.operands, static_cast<std::size_t>(format::operandCount(instruction)));
  }

  void collect(std::uint32_t index, std::size_t width) {
    const format::Block& block = timeline_.blocks[index];
    const flatten::Level level = flat_.blockLevels[index];
    if (blockAt_.size() <= level) blockAt_.resize(level + 1);
    blockAt_[level] = index;
    if (level == flatten::kRootCycle) blockAt_[flatten::kWhenRead] = index;

    for (const Node node : std::span(flat_.operands).subspan(block.entry, width)) need(node, siteOfBlock(index));
    for (std::uint32_t i = block.instructions.first; i < block.instructions.first + block.instructions.count; ++i) {
      const Instruction& instruction = timeline_.instructions[i];
      for (const Node node : nodesOf(instruction)) need(node, siteOfInstruction(i));
      if (instruction.opcode == format::Opcode::kRepeat) collect(instruction.extra, width);
    }
  }

  /// Decides which sites run each operation that is needed, from the last one back to its inputs.
  void distribute() {
    while (!pending_.empty()) {
      std::pop_heap(pending_.begin(), pending_.end());
      const Node node = pending_.back();
      pending_.pop_back();
      const flatten::Vertex& vertex = graph_[node];
      Users users = std::exchange(users_[node.bits()], {});
      if (users.count > 2 || (usesCycle(vertex.op) && users.sites[0] != kSetup)) {
        users = {{siteOfBlock(blockAt_[vertex.level])}, 1};
      }
      for (const Site site : std::span(users.sites).first(users.count)) {
        steps_.push_back({node.bits(), firstSteps_[site]});
        firstSteps_[site] = static_cast<std::uint32_t>(steps_.size() - 1);
        for (const Node input : vertex.inputs()) need(input, site);
      }
    }
  }

  [[nodiscard]] bool isOnStack(std::uint32_t vertex) const {
    return places_[vertex] < stack_.size() && stack_[places_[vertex]] == vertex;
  }

  Range emitCode(Site site) {
    const auto first = static_cast<std::uint32_t>(timeline_.code.size());
    for (std::uint32_t step = firstSteps_[site]; step != kNone; step = steps_[step].next) {
      const std::uint32_t place = steps_[step].vertex;
      if (isOnStack(place)) continue;
      const flatten::Vertex& vertex = graph_[Node(place, true)];
      format::Operation operation{vertex.op};
      for (std::size_t i = 0; i < static_cast<std::size_t>(describe(vertex.op).count); ++i)
        operation.inputs[i] = slot(vertex.input(i));
      timeline_.code.push_back(operation);
      places_[place] = static_cast<std::uint32_t>(stack_.size());
      stack_.push_back(place);
    }
    const auto count = static_cast<std::uint32_t>(timeline_.code.size()) - first;
    return {count == 0 ? 0 : first, count};
  }

  Slot slot(Node node) {
    if (!node.isVertex()) return writer_.constant(node.value());
    if (!graph_.isOperation(node)) return Slot::make(Slot::Space::kRegister, graph_[node].index());
    if (needsCode(node)) return Slot::make(Slot::Space::kTemporary, places_[node.bits()]);
    if (registers_[node.bits()] == kNone) {
      registers_[node.bits()] = firstDerived_ + static_cast<std::uint32_t>(derived_.size());
      derived_.push_back(node);
    }
    return Slot::make(Slot::Space::kRegister, registers_[node.bits()]);
  }

  void emitOperands(std::uint32_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) timeline_.operands[i] = slot(flat_.operands[i]);
  }

  void emitBlock(std::uint32_t index, std::size_t width) {
    format::Block& block = timeline_.blocks[index];
    block.code = emitCode(siteOfBlock(index));
    emitOperands(block.entry, width);
    const std::size_t depth = stack_.size();
    for (std::uint32_t i = block.instructions.first; i < block.instructions.first + block.instructions.count; ++i) {
      Instruction& instruction = timeline_.instructions[i];
      instruction.code = emitCode(siteOfInstruction(i));
      instruction.ease = curve(EaseRef{instruction.ease});
      emitOperands(instruction.operands, nodesOf(instruction).size());
      stack_.resize(depth);
      if (instruction.opcode == format::Opcode::kRepeat) emitBlock(instruction.extra, width);
      stack_.resize(depth);
    }
  }

  void encodeTrack(std::uint32_t root, std::size_t width) {
    collect(root, width);
    distribute();
    emitBlock(root, width);
    stack_.clear();
  }

  /// Its code stands alone, as that of the setup does, and so can use that site.
  void encodeEmit(format::Emit& emit, std::span<const Node> values) {
    for (const Node node : values) need(node, kSetup);
    distribute();
    emit.code = emitCode(kSetup);
    for (const Node node : values) emit.values.push_back(slot(node));
    firstSteps_[kSetup] = kNone;
    stack_.clear();
  }

  void encodeSetup() {
    inSetup_ = true;
    for (const Node node : derived_) need(node, kSetup);
    distribute();
    timeline_.setup = emitCode(kSetup);
    for (const Node node : derived_)
      timeline_.derived.push_back(Slot::make(Slot::Space::kTemporary, places_[node.bits()]));
  }

  std::uint32_t curve(EaseRef ease) {
    if (!ease.isOpen()) return writer_.closedCurve(ease.index());
    if (curves_[ease.index()] != kNone) return curves_[ease.index()];
    const flatten::OpenCurve& open = flat_.curves[ease.index()];
    format::Curve result{open.kind, open.a, open.b};
    if (open.kind == format::CurveKind::kCrossFade) {
      result.a = curve(EaseRef{open.a});
      result.b = curve(EaseRef{open.b});
    }
    for (std::size_t i = 0; i < static_cast<std::size_t>(describe(open.kind).count); ++i)
      result.numbers.push_back(slot(open.numbers[i]));
    return curves_[ease.index()] = writer_.curve(std::move(result));
  }

  flatten::FlatTimeline& flat_;
  const flatten::Graph& graph_;
  format::Timeline& timeline_;
  ModuleWriter& writer_;
  std::uint32_t firstDerived_;
  bool inSetup_ = false;

  // By vertex.
  std::vector<Users> users_;
  std::vector<std::uint32_t> places_;     // On the stack, when it was last there.
  std::vector<std::uint32_t> registers_;  // Of those that the setup works out.

  std::vector<std::uint32_t> curves_;      // By open curve.
  std::vector<std::uint32_t> blockAt_;     // By level, in the track at hand.
  std::vector<Node> pending_;              // A heap, with the latest on top.
  std::vector<std::uint32_t> firstSteps_;  // By site.
  std::vector<Step> steps_;
  std::vector<std::uint32_t> stack_;
  std::vector<Node> derived_;
};

}  // namespace

format::Timeline encodeTimeline(flatten::FlatTimeline flat, const check::Timeline& source, ModuleWriter& writer) {
  format::Timeline& timeline = flat.shape;
  timeline.name = source.signature.name;
  timeline.location = {source.span.file, source.line};
  timeline.additive = source.additive;
  timeline.takesOver = source.takesOver;
  timeline.hasPlace = source.usesPlace;
  timeline.channel = source.channel;
  timeline.onComplete = source.onComplete;
  timeline.onCancel = source.onCancel;
  std::uint32_t times = 0;
  for (const check::Parameter& parameter : source.signature.parameters) {
    timeline.parameters.push_back(
        {std::string(parameter.name), parameter.defaultValue.has_value(),
         parameter.defaultValue ? writer.literal(*parameter.defaultValue) : format::Literal{parameter.symbol.type}});
    if (parameter.symbol.type == Type::kTime)
      timeline.parameters.back().isOpen = flat.opensTimes && !flat.fixedTimes.contains(times++);
  }
  TimelineEncoder(flat, writer).run();
  return std::move(timeline);
}

}  // namespace tween::encode
