#include "flatten/track_writer.hpp"

#include <algorithm>

namespace tween::flatten {

using format::Instruction;
using format::Opcode;

TrackWriter::TrackWriter(const Partition& partition, std::size_t tweens, FlatTimeline& flat)
    : partition_(partition), flat_(flat) {
  flat_.shape.instructions.reserve(tweens);
}

void TrackWriter::append(std::uint32_t block, const Instruction& instruction) {
  flat_.shape.instructions.push_back(instruction);
  ++flat_.shape.blocks[block].instructions.count;
  owners_.push_back(block);
}

std::uint32_t TrackWriter::addBlock(const Open& open, std::uint32_t entry) {
  const bool isRoot = open.level == kRootCycle;
  flat_.shape.blocks.push_back(
      {.repeat = isRoot ? format::Repeat{} : open.scope->repeat, .endOrder = open.scope->endOrder, .entry = entry});
  flat_.blockLevels.push_back(open.level);
  return static_cast<std::uint32_t>(flat_.shape.blocks.size() - 1);
}

std::uint32_t TrackWriter::addUnused(std::size_t count) {
  flat_.operands.resize(flat_.operands.size() + count);
  return static_cast<std::uint32_t>(flat_.operands.size() - count);
}

std::uint32_t TrackWriter::addRepeat(const Open& open, std::uint32_t outer, std::size_t width) {
  // Between statements the VM shows where the last tween ended, so a repeat needs no end points and its block no entry.
  const std::uint32_t unused = addUnused(2 * width);
  const std::uint32_t block = addBlock(open, unused);
  append(outer, {.opcode = Opcode::kRepeat,
                 .width = static_cast<std::uint8_t>(width),
                 .parts = format::kAllParts,
                 .begin = open.cue.begin,
                 .length = open.cue.length,
                 .operands = unused,
                 .extra = block,
                 .order = open.cue.order,
                 .location = open.scope->location});
  return block;
}

void TrackWriter::begin(const Scope& root, std::span<const Value> state) {
  open_.push_back({&root});
  for (const format::Track& track : partition_.tracks) {
    current_.push_back(addBlock(open_[0], static_cast<std::uint32_t>(flat_.operands.size())));
    for (const std::uint32_t target : track.fields) flat_.operands.push_back(state[target].node);
  }
}

void TrackWriter::enter(const Scope& scope, const Cue& cue, Level level) {
  Open& open = open_.emplace_back(Open{&scope, cue, level});
  for (const std::uint32_t target : scope.targets) {
    if (!partition_.leads(target)) continue;
    const std::uint32_t track = partition_.trackOf[target];
    open.outerBlocks.emplace_back(track, current_[track]);
    current_[track] = addRepeat(open, current_[track], partition_.tracks[track].fields.size());
  }
}

void TrackWriter::leave() {
  for (const auto& [track, outer] : open_.back().outerBlocks) current_[track] = outer;
  open_.pop_back();
}

void TrackWriter::add(const Blend& blend) {
  for (const std::uint32_t target : blend.targets) {
    if (target != kNone && partition_.leads(target)) add(blend, partition_.trackOf[target]);
  }
}

void TrackWriter::add(const Blend& blend, std::uint32_t track) {
  const std::vector<std::uint32_t>& fields = partition_.tracks[track].fields;
  const auto partOf = [&](std::uint32_t target) {
    return static_cast<std::size_t>(std::find(blend.targets.begin(), blend.targets.end(), target) -
                                    blend.targets.begin());
  };
  Instruction instruction = blend.instruction;
  instruction.operands = static_cast<std::uint32_t>(flat_.operands.size());
  instruction.parts = format::kAllParts;

  if (instruction.opcode == Opcode::kLinear || instruction.opcode == Opcode::kCubic ||
      instruction.opcode == Opcode::kSpring || instruction.opcode == Opcode::kFollow) {
    // Each part moves by itself, so the track needs only its own.
    instruction.width = static_cast<std::uint8_t>(fields.size());
    for (std::size_t point = 0; point < blend.operands.size(); point += blend.targets.size()) {
      for (const std::uint32_t target : fields) flat_.operands.push_back(blend.operands[point + partOf(target)]);
    }
  } else {
    flat_.operands.insert(flat_.operands.end(), blend.operands.begin(), blend.operands.end());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      instruction.parts = static_cast<std::uint8_t>((instruction.parts & ~(3U << 2 * i)) | partOf(fields[i]) << 2 * i);
    }
  }
  append(current_[track], instruction);
}

std::uint32_t TrackWriter::addTimer(const Instruction& instruction, std::span<const Node> operands) {
  const std::uint32_t root = addBlock(open_[0], addUnused(1));
  std::uint32_t block = root;
  for (const Open& open : std::span(open_).subspan(1)) block = addRepeat(open, block, 1);
  const std::uint32_t first = addUnused(std::max<std::size_t>(operands.size(), 2));
  std::ranges::copy(operands, flat_.operands.begin() + first);
  append(block, {.opcode = operands.empty() ? Opcode::kLinear : Opcode::kFollow,
                 .width = operands.empty() ? std::uint8_t{1} : instruction.width,
                 .parts = format::kAllParts,
                 .begin = instruction.begin,
                 .length = instruction.length,
                 .operands = first,
                 .order = instruction.order,
                 .location = instruction.location});
  return root;
}

void TrackWriter::finish(std::span<const std::uint32_t> fieldOf) {
  format::Timeline& shape = flat_.shape;
  for (std::size_t i = 0; i < partition_.tracks.size(); ++i) {
    format::Track track = partition_.tracks[i];
    track.block = current_[i];
    for (std::uint32_t& field : track.fields) field = fieldOf[field];
    (shape.fields[track.fields[0]].layer == 0 ? shape.tracks : shape.overlays).push_back(std::move(track));
  }
  sortByBlock();
}

void TrackWriter::sortByBlock() {
  format::Timeline& shape = flat_.shape;
  std::vector<std::uint32_t> next;  // By block: the place of its next instruction.
  next.reserve(shape.blocks.size());
  std::uint32_t total = 0;
  for (format::Block& block : shape.blocks) {
    block.instructions.first = total;
    next.push_back(total);
    total += block.instructions.count;
  }
  if (std::is_sorted(owners_.begin(), owners_.end())) return;
  std::vector<Instruction> sorted(total);
  for (std::size_t i = 0; i < total; ++i) sorted[next[owners_[i]]++] = shape.instructions[i];
  shape.instructions = std::move(sorted);
}

}  // namespace tween::flatten
