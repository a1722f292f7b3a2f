#include "schedule/tables.hpp"

#include <algorithm>

#include "schedule/block_plan.hpp"

namespace tween::detail {
namespace {

using format::Opcode;

void addOpcodes(const format::Timeline& code, const format::Block& block, TrackShape& track) {
  for (const format::Instruction& instruction : format::slice(code.instructions, block.instructions)) {
    if (instruction.opcode == Opcode::kRepeat) {
      addOpcodes(code, code.blocks[instruction.extra], track);
    } else if (instruction.length > 0 && fitsRow(instruction, track.target.run.width)) {
      track.opcodes |= 1U << static_cast<unsigned>(instruction.opcode);
      track.points = std::max(track.points, static_cast<std::uint32_t>(describe(instruction.opcode).count));
    }
  }
}

Shape shapeOf(const Link& link) {
  Shape shape{link.data->entities, link.registers, {}};
  for (const TrackLink& target : link.tracks) shape.tracks.push_back({target});
  return shape;
}

Shape poolShapeOf(const Link& link) {
  Shape shape = shapeOf(link);
  shape.registers = (shape.registers + 3) / 4 * 4;  // So that more timelines share it.
  if (link.needsMixer) return shape;
  for (std::size_t i = 0; i < shape.tracks.size(); ++i) {
    TrackShape& track = shape.tracks[i];
    track.points = 2;
    addOpcodes(*link.code, link.code->blocks[link.code->tracks[i].block], track);
    if (track.opcodes == 0) track.opcodes = 1U << static_cast<unsigned>(Opcode::kLinear);
  }
  return shape;
}

}  // namespace

void Tables::joinPool(Link& link) {
  if (link.tables[0] != nullptr) return;
  if (scheduler_ == Scheduler::kMixer) link.plain = {};
  Shape shape = poolShapeOf(link);
  const auto found = std::find_if(tables_.begin(), tables_.end(), [&](const auto& table) {
    return table->plan() == nullptr && table->shape() == shape;
  });
  const auto index = static_cast<std::size_t>(found - tables_.begin());
  if (found == tables_.end()) {
    tables_.push_back(std::make_unique<Table>(std::move(shape), nullptr));
    users_.push_back(0);
  }
  ++users_[index];
  link.tables[0] = tables_[index].get();

  if (!link.needsMixer) link.segments = segmentsOf(*link.data, link.program->easeIds);
  const bool mayUseBlocks = !link.needsMixer && scheduler_ != Scheduler::kPool;
  const auto plan = mayUseBlocks ? planBlocks(*link.data, false) : nullptr;
  link.suitsBlocks = plan && (scheduler_ == Scheduler::kBlocks || plan->isWorthwhile());
}

Table& Tables::addBlocks(Link& link, Home home) {
  Table*& table = link.tables[static_cast<std::size_t>(home)];
  if (table == nullptr) {
    auto plan = planBlocks(*link.data, home == Home::kMirroredBlocks);
    table = tables_.emplace_back(std::make_unique<Table>(shapeOf(link), std::move(plan))).get();
    users_.push_back(1);
  }
  return *table;
}

Home Tables::prepare(Link& link, Home blocks) {
  joinPool(link);
  if (!wantsBlocks(link)) return Home::kPool;
  addBlocks(link, blocks).reserve(link.reserved);
  return blocks;
}

void Tables::reserve(Link& link, std::size_t more) {
  joinPool(link);
  const bool isCrowd = link.suitsBlocks && (link.reserved >= kCrowd || scheduler_ == Scheduler::kBlocks);
  const Home home = link.code->repeat.pingPong ? Home::kMirroredBlocks : Home::kBlocks;
  if (isCrowd && link.tables[static_cast<std::size_t>(home)] == nullptr) {
    addBlocks(link, home).reserve(link.reserved - more);
  }
  if (link.tables[static_cast<std::size_t>(home)] == nullptr) link.tables[0]->reserve(more);
  for (Table* blocks : std::span(link.tables).subspan(1)) {
    if (blocks != nullptr) blocks->reserve(more);
  }
}

void Tables::forget(const Link& link) {
  for (std::size_t i = tables_.size(); i-- > 0;) {
    const bool isUsed = std::find(link.tables.begin(), link.tables.end(), tables_[i].get()) != link.tables.end();
    if (!isUsed || --users_[i] > 0) continue;
    tables_.erase(tables_.begin() + static_cast<std::ptrdiff_t>(i));
    users_.erase(users_.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace tween::detail
