#include "playback/tables.hpp"

#include <algorithm>

#include "timeline/poses.hpp"

namespace tween::detail {
namespace {

using format::Opcode;

void addOpcodes(const format::Timeline& code, const format::Block& block, TrackShape& track) {
  for (const format::Instruction& instruction : format::slice(code.instructions, block.instructions)) {
    if (instruction.opcode == Opcode::kRepeat) {
      addOpcodes(code, code.blocks[instruction.extra], track);
    } else if ((instruction.length > 0 || !code.timing.steps.empty()) && fitsRow(instruction, track.run.width)) {
      track.opcodes |= 1U << static_cast<unsigned>(instruction.opcode);
      track.points = std::max(track.points, static_cast<std::uint32_t>(describe(instruction.opcode).count));
    }
  }
}

Shape shapeOf(const Link& link) {
  Shape shape{link.data->entities, link.data->layout.count, static_cast<std::uint32_t>(link.fieldCount()),
              link.isAdditive, link.hasTrackers};
  for (const Destination& destination : link.tracks) shape.tracks.push_back({destination});
  return shape;
}

Shape poolShapeOf(const Link& link, bool isScalar, bool hasPoses) {
  Shape shape = shapeOf(link);
  shape.registers = (shape.registers + 3) / 4 * 4;  // So that more timelines share it.
  shape.isScalar = isScalar;
  shape.hasPoses = hasPoses;
  if (const Poses* poses = link.data->isWeighted && !isScalar ? link.data->original().poses : nullptr)
    shape.keptFloats = static_cast<std::uint32_t>(poses->floats());
  if (link.hasOverlays) shape.owner = link.index;
  for (std::size_t i = 0; !isScalar && !hasPoses && i < shape.tracks.size(); ++i) {
    TrackShape& track = shape.tracks[i];
    track.points = 2;
    addOpcodes(*link.code, link.code->blocks[link.code->tracks[i].block], track);
    if (track.opcodes == 0) track.opcodes = 1U << static_cast<unsigned>(Opcode::kLinear);
  }
  return shape;
}

}  // namespace

void Tables::admit(Link& link) {
  homes_.resize(std::max<std::size_t>(homes_.size(), homeOf(link, kKinds)));
  if (link.parent != nullptr) return admit(*link.parent);
  families_.resize(std::max<std::size_t>(families_.size(), link.index + 1));
  std::size_t& crowd = families_[link.index].smallestCrowd;
  if (crowd != 0) return;
  const auto plan = isScalar(link) || hasPoses(link) || scheduler_ == Scheduler::kPool
                        ? nullptr
                        : planLockstep(*link.data, link.code->tracks, false);
  // A page costs less in lockstep, so the pool only pays where several timelines can share one.
  const auto isAlike = [shape = shapeOf(link)](const auto& table) { return table->shape() == shape; };
  crowd = !plan ? SIZE_MAX : scheduler_ == Scheduler::kLockstep ? 1 : plan->smallestCrowd();
  if (crowd == LockstepPlan::kCrowd && std::ranges::count_if(tables_, isAlike) < 3) crowd = 1;
  if (crowd != 1) poolOf(link);
}

Table& Tables::poolOf(Link& link) {
  if (Table* known = homes_[homeOf(link, kPool)].table) return *known;

  Shape shape = poolShapeOf(link, isScalar(link), hasPoses(link));
  const auto found = std::find_if(tables_.begin(), tables_.end(), [&](const auto& table) {
    return table->plan() == nullptr && table->shape() == shape;
  });
  Table& table = found != tables_.end()
                     ? **found
                     : *tables_.emplace_back(std::make_unique<Table>(link, std::move(shape), nullptr, arena_));
  table.users.push_back(&link);
  homes_[homeOf(link, kPool)] = {&link, &table};
  return table;
}

void Tables::addLockstep(Link& link, std::uint32_t home) {
  if (homes_[home].table != nullptr) return;
  auto plan = planLockstep(*link.data, link.code->tracks, home % kKinds == kMirrored);
  homes_[home] = {&link,
                  tables_.emplace_back(std::make_unique<Table>(link, shapeOf(link), std::move(plan), arena_)).get()};
  homes_[home].table->users = {&link};
}

Table* Tables::lockstepOfVariant(Link& link, bool pingPong) {
  constexpr std::size_t kMostForms = 8;
  const Link& parent = *link.parent;
  Family& family = families_[parent.index];
  const bool isCrowd = std::max(link.playbacks + 1, parent.variants) >= family.smallestCrowd;
  if ((!isCrowd && family.tables.empty()) || !timetable_.measure(*link.code, link.code->tracks, pingPong))
    return nullptr;
  link.times[pingPong ? 1 : 0] = timetable_.numbers;
  for (Table* table : family.tables) {
    if (table->plan()->form == timetable_.form) return table;
  }
  auto plan = isCrowd && family.tables.size() < kMostForms ? planForVariants(*parent.data, timetable_) : nullptr;
  if (!plan) return nullptr;
  Table& table = *tables_.emplace_back(std::make_unique<Table>(parent, shapeOf(parent), std::move(plan), arena_));
  table.users = {&parent};
  Room room(false);
  table.reserve(room, parent.reserved.playbacks);
  return family.tables.emplace_back(&table);
}

std::uint32_t Tables::chooseAnew(Link& link, std::uint32_t lockstep) {
  admit(link);
  if (link.parent != nullptr) {
    homes_[lockstep] = {&link, lockstepOfVariant(link, lockstep % kKinds == kMirrored)};
    if (homes_[lockstep].table != nullptr) return lockstep;
    Home& pool = homes_[homeOf(link, kPool)];
    if (pool.table == nullptr) fillSegments(*link.data, link.program->easeIds, link.segments);
    pool = {&link, &poolOf(*link.parent)};
    return homeOf(link, kPool);
  }
  // A table is not made while there is reserved room in the pool, since that would allocate.
  const std::size_t unreserved = link.playbacks + 1 - std::min(link.playbacks + 1, link.reserved.playbacks);
  const auto has = [&](Kind kind) { return homes_[homeOf(link, kind)].table != nullptr; };
  if (has(kPool) && unreserved < families_[link.index].smallestCrowd && !has(kForwards) && !has(kMirrored))
    return homeOf(link, kPool);
  addLockstep(link, lockstep);
  Room room(false);
  homes_[lockstep].table->reserve(room, link.reserved.playbacks);
  return lockstep;
}

std::size_t Tables::reservedIn(const Table& table) const {
  std::size_t count = 0;
  for (const Link* link : table.users) {
    const bool hasLockstep =
        homes_[homeOf(*link, link->code->repeat.pingPong ? kMirrored : kForwards)].table != nullptr;
    if (table.plan() != nullptr || !hasLockstep) count += link->reserved.playbacks;
  }
  return count;
}

void Tables::reserve(Room& room, Link& link) {
  admit(link);
  // A play may turn pingPong on or off. Room for both ways is small for a few playbacks, and too much for a crowd.
  for (const Kind kind : {kForwards, kMirrored}) {
    const bool isUsual = (kind == kMirrored) == link.code->repeat.pingPong;
    if (link.reserved.playbacks >= families_[link.index].smallestCrowd &&
        (isUsual || link.reserved.playbacks < LockstepPlan::kCrowd))
      addLockstep(link, homeOf(link, kind));
  }
  for (const Home& home : std::span(homes_).subspan(homeOf(link, kPool), kKinds)) {
    if (home.table != nullptr) home.table->reserve(room, reservedIn(*home.table));
  }
  for (Table* table : families_[link.index].tables) table->reserve(room, link.reserved.playbacks);
}

std::size_t Tables::outputBytes(std::size_t stacked) const {
  std::size_t bytes = 0;
  for (const auto& table : tables_) {
    const std::size_t pages = (reservedIn(*table) + table->stride() - 1) / table->stride();
    bytes += std::min(pages, stacked) * Arena::sizeFor(table->outputColumns() * sizeof(Column));
  }
  return bytes;
}

void Tables::shrink() {
  for (const auto& table : tables_) table->shrinkTo(reservedIn(*table));
}

void Tables::forget(const Link& link) {
  assert(link.playbacks == 0);
  if (homeOf(link, kPool) < homes_.size()) std::fill_n(&homes_[homeOf(link, kPool)], kKinds, Home());
  if (link.parent != nullptr || link.index >= families_.size()) return;
  families_[link.index] = {};
  std::erase_if(tables_,
                [&](const auto& table) { return std::erase(table->users, &link) > 0 && table->users.empty(); });
}

}  // namespace tween::detail
