#include "playback/table.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <utility>

namespace tween::detail {
namespace {

/// Past this many bytes a page has fewer lanes, so that one playback of a vast timeline does not pay for 64.
constexpr std::size_t kLargestFullPage = std::size_t{1} << 20;
/// Registers::rest points at a lane even where there are no cold registers, so a column follows the last page.
constexpr std::size_t kSpareLines = sizeof(Column) / sizeof(CacheLine);

std::size_t roundUp(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

}  // namespace

Table::Table(const Link& link, Shape shape, std::unique_ptr<const LockstepPlan> plan, Arena& arena)
    : stores(link.tracks), plan_(std::move(plan)), shape_(std::move(shape)), arena_(arena) {
  layOut();
  const bool fitsJob = !plan_ || plan_->temporaries * kPageLanes <= LockstepPlan::kTemporaryFloats;
  if (fitsJob && (hotLines_ + coldLines_) * sizeof(CacheLine) <= kLargestFullPage) return;
  stride_ = kVectorLanes;
  layOut();
}

void Table::layOut() {
  std::size_t size = sizeof(TimeColumns) + shape_.roles * stride_ * sizeof(Entity);
  const auto take = [&](std::size_t bytes) { return std::exchange(size, size + bytes); };
  rowsAt_.clear();
  for (const TrackShape& track : shape_.tracks) {
    const std::size_t floats = 2 + track.numbers() + (track.hasOpcodes() ? 1 : 0);
    if (track.points > 0) rowsAt_.push_back(take(stride_ * (3 * sizeof(double) + floats * sizeof(float))));
  }
  timesAt_ = take(timeColumns() * stride_ * sizeof(double));
  hotRegisters_ = plan_ ? plan_->registers : 0;
  registerStep_ = shape_.hasPoses ? 1 : stride_;
  laneStep_ = shape_.hasPoses ? shape_.registers : 1;
  registersAt_ = take(hotRegisters_ * stride_ * sizeof(float));
  writtenAt_ = take((shape_.tracks.size() + 2 * (shape_.roles - 1)) * sizeof(Lanes));
  hotLines_ = roundUp(size, sizeof(CacheLine));

  size = sizeof(ColdColumns) + (shape_.registers - hotRegisters_) * stride_ * sizeof(float);
  nodesAt_ = take((shape_.roles - 1) * stride_ * sizeof(std::uint32_t));
  keptAt_ = take(stride_ * keptBytes());
  coldLines_ = roundUp(size, sizeof(CacheLine));
}

void Table::pointAtPages(std::size_t pages) {
  for (std::size_t i = 0; i < pages; ++i) {
    pages_[i].columns = at<TimeColumns>(&hot_[i * hotLines_], 0);
    pages_[i].cold = at<ColdColumns>(&cold_[i * coldLines_], 0);
    open_[i / 64] = (open_[i / 64] & ~laneBit(i % 64)) | (isFull(pages_[i]) ? 0 : laneBit(i % 64));
  }
  firstOpenWord_ = 0;
}

HWY_NOINLINE void Table::resize(std::size_t pages) {
  const std::size_t before = pages_.size();
  const auto fit = [](auto& items, std::size_t size) {
    items.reserve(size);
    items.resize(size);
    items.shrink_to_fit();
  };
  fit(pages_, pages);
  fit(hot_, pages * hotLines_);
  fit(cold_, pages * coldLines_ + kSpareLines);
  capacity_ = pages * stride_;
  open_.assign(roundUp(pages, 64), 0);
  pointAtPages(pages);
  for (std::size_t i = before; i < pages; ++i) std::fill_n(pages_[i].cold->due, kPageLanes, kNever);
}

void Table::reserve(Room& room, std::size_t playbacks) {
  const std::size_t pages = roundUp(playbacks, stride_);
  if (pages <= pages_.size()) return;
  room.make(pages_, pages);
  room.make(hot_, pages * hotLines_);
  room.make(cold_, pages * coldLines_ + kSpareLines);
  room.make(open_, roundUp(pages, 64));
  if (!room.isTrial()) resize(pages);
}

void Table::shrinkTo(std::size_t playbacks) {
  const std::size_t pages = std::max(pagesInUse_, roundUp(playbacks, stride_));
  if (2 * pages < pages_.size()) resize(pages);
}

std::uint32_t Table::add() {
  if (count == capacity_) resize(pages_.size() + 1 + pages_.size() / 4);
  while (open_[firstOpenWord_] == 0) ++firstOpenWord_;
  const std::size_t index = 64 * firstOpenWord_ + static_cast<std::size_t>(std::countr_zero(open_[firstOpenWord_]));
  Page& page = pages_[index];
  const auto lane = static_cast<std::size_t>(std::countr_one(page[kUsed]));
  page[kUsed] |= laneBit(lane);
  if (isFull(page)) open_[firstOpenWord_] &= ~laneBit(index % 64);
  pagesInUse_ = std::max(pagesInUse_, index + 1);
  ++count;
  return static_cast<std::uint32_t>(index * kPageLanes + lane);
}

void Table::remove(std::uint32_t place) {
  const std::size_t index = place / kPageLanes;
  const std::size_t lane = place % kPageLanes;
  Page& page = pages_[index];
  assert(hasLane(page[kUsed], lane));
  activeCount -= page[kActive] >> lane & 1;
  for (Lanes& set : page.sets) set &= ~laneBit(lane);
  for (std::size_t role = 1; role < shape_.roles; ++role) {
    for (const LaneSet set : {kGone, kStacked}) lanes(page, set, role) &= ~laneBit(lane);
  }
  page.cold->due[lane] = kNever;
  open_[index / 64] |= laneBit(index % 64);
  firstOpenWord_ = std::min(firstOpenWord_, index / 64);
  --count;
  if (page[kUsed] == 0) retire(page);
}

HWY_NOINLINE void Table::retire(Page& page) {
  if (page.outputs != format::kNone)
    arena_.giveBack(std::exchange(page.outputs, format::kNone), outputColumns() * sizeof(Column));
  while (pagesInUse_ > 0 && pages_[pagesInUse_ - 1][kUsed] == 0) --pagesInUse_;
}

std::uint32_t Table::moveLast() {
  const std::size_t lastPage = pagesInUse_ - 1;
  const std::uint32_t place = add();
  Page& from = pages_[lastPage];
  Page& to = pageOf(place);
  assert(&to < &from);
  const auto source = static_cast<std::size_t>(std::countr_zero(from[kUsed]));
  const std::size_t lane = place % kPageLanes;
  const auto move = [&](auto column) { column(to)[lane] = column(from)[source]; };
  const auto moveBit = [&](Lanes& target, Lanes lanes) { target |= (lanes >> source & 1) << lane; };

  move([](Page& page) { return page.columns->anchorClock; });
  move([](Page& page) { return page.columns->anchorLocal; });
  move([](Page& page) { return page.columns->rate; });
  move([](Page& page) { return page.columns->position; });
  move([](Page& page) { return page.columns->clock; });
  move([](Page& page) { return page.cold->due; });
  move([](Page& page) { return page.cold->id; });
  move([&](Page& page) { return entities(page, 0); });
  for (std::size_t i = 0; i < shape_.registers; ++i) registers(to, lane)[i] = registers(from, source)[i];
  for (std::size_t i = 0; i < timeColumns(); ++i) move([&](Page& page) { return times(page) + i * stride_; });
  for (std::size_t set = 0; set < kLaneSets; ++set) moveBit(to.sets[set], from.sets[set]);
  for (std::size_t role = 1; role < shape_.roles; ++role) {
    move([&](Page& page) { return entities(page, role); });
    move([&](Page& page) { return nodes(page, role); });
    for (const LaneSet set : {kGone, kStacked}) moveBit(lanes(to, set, role), lanes(from, set, role));
  }
  if (from.outputs != format::kNone) {
    addOutputs(to);
    for (std::size_t i = 0; i < outputColumns(); ++i) move([&](Page& page) { return outputs(page)[i].lanes; });
  }
  activeCount += from[kActive] >> source & 1;
  if (!plan_) to[kStale] |= laneBit(lane);  // The rows stay behind: they are only a cache.
  to.earliest = std::min(to.earliest, to.cold->due[lane]);
  remove(static_cast<std::uint32_t>(lastPage * kPageLanes + source));
  return place;
}

void Table::save(State& state) const {
  state.summary = *this;
  state.pages.assign(pages_.data(), pages_.data() + pagesInUse_);
  state.hot.assign(hot_.data(), hot_.data() + pagesInUse_ * hotLines_);
  state.cold.assign(cold_.data(), cold_.data() + pagesInUse_ * coldLines_);
}

void Table::restore(const State& state) {
  const std::size_t pages = state.pages.size();
  if (pages > pages_.size()) resize(pages);
  for (std::size_t i = pages; i < pagesInUse_; ++i) {
    std::fill_n(pages_[i].cold->due, kPageLanes, kNever);
    std::fill_n(written(pages_[i]), shape_.tracks.size() + 2 * (shape_.roles - 1), 0);
    pages_[i] = {};
  }
  static_cast<TableSummary&>(*this) = state.summary;
  std::copy(state.pages.begin(), state.pages.end(), pages_.begin());
  std::copy(state.hot.begin(), state.hot.end(), hot_.begin());
  std::copy(state.cold.begin(), state.cold.end(), cold_.begin());
  pointAtPages(std::max(pages, std::exchange(pagesInUse_, pages)));
}

}  // namespace tween::detail
