#include "schedule/table.hpp"

#include <algorithm>
#include <utility>

#include "schedule/block_plan.hpp"
#include "schedule/prefetch.hpp"

namespace tween::detail {
namespace {

/// Past this a page has fewer lanes, so that one playback of a vast timeline does not pay for 64.
constexpr std::size_t kLargestFullPage = std::size_t{1} << 20;

std::vector<TrackLink> targetsOf(const Shape& shape) {
  std::vector<TrackLink> targets;
  targets.reserve(shape.tracks.size());
  for (const TrackShape& track : shape.tracks) targets.push_back(track.target);
  return targets;
}

}  // namespace

Table::Table(Shape shape, std::unique_ptr<const BlockPlan> plan)
    : stores(targetsOf(shape)), shape_(std::move(shape)), plan_(std::move(plan)) {
  layOut();
  if (pageBytes_ <= kLargestFullPage) {
    findHotRuns();
  } else {
    stride_ = kVectorLanes;
    layOut();
  }
}

Table::~Table() = default;

void Table::layOut() {
  std::size_t size = sizeof(TimeColumns) + shape_.entities * stride_ * sizeof(Entity);
  const auto take = [&](std::size_t bytes) { return std::exchange(size, size + bytes); };
  rowsAt_.clear();
  for (const TrackShape& track : shape_.tracks) {
    const std::size_t floats = 3 + track.points * track.target.run.width;
    if (track.points > 0) rowsAt_.push_back(take(stride_ * (3 * sizeof(double) + floats * sizeof(float))));
  }
  registersAt_ = take(shape_.registers * stride_ * sizeof(float));
  const bool needsNodes = shape_.entities > 1 || shape_.tracks.empty();
  nodesAt_ = take(needsNodes ? shape_.entities * stride_ * sizeof(std::uint32_t) : 0);
  goneAt_ = take((shape_.entities + shape_.tracks.size()) * sizeof(Lanes));
  pageBytes_ = (size + sizeof(CacheLine) - 1) / sizeof(CacheLine) * sizeof(CacheLine);
}

void Table::findHotRuns() {
  const auto add = [&](std::size_t begin, std::size_t size) {
    for (std::size_t at = begin / 64 * 64; at < begin + size; at += NextPage::kRunBytes)
      hotRuns_.push_back(static_cast<std::uint32_t>(std::min(at, pageBytes_ - NextPage::kRunBytes)));
  };
  constexpr std::size_t kColumn = kPageLanes * sizeof(float);
  add(0, offsetof(TimeColumns, due));
  add(goneAt_, pageBytes_ - goneAt_);
  add(sizeof(TimeColumns), shape_.entities * kPageLanes * sizeof(Entity));
  for (std::size_t i = 0; plan_ && i < plan_->registers.size(); ++i)
    add(registersAt_ + plan_->registers[i] * kColumn, kColumn);
  for (std::size_t i = 0; i < rowsAt_.size(); ++i) {
    const TrackShape& track = shape_.tracks[i];
    add(rowsAt_[i], 8 * kColumn);
    add(rowsAt_[i] + 9 * kColumn, track.points * track.target.run.width * kColumn);
  }
  // More would push this page out of the cache.
  hotRuns_.resize(std::min<std::size_t>(hotRuns_.size(), 128));
}

void Table::addPages(std::size_t count) {
  const std::size_t lines = pageBytes_ / sizeof(CacheLine);
  CacheLine* memory = memory_.emplace_back(std::make_unique<CacheLine[]>(count * lines)).get();
  if (count > 1) pages_.reserve(pages_.size() + count);
  open_.resize((pages_.size() + count + 63) / 64);
  for (std::size_t i = 0; i < count; ++i) {
    auto* columns = new (memory + i * lines) TimeColumns{};
    std::fill_n(columns->due, kPageLanes, kNever);
    open_[pages_.size() / 64] |= laneBit(pages_.size() % 64);
    firstOpenWord_ = std::min(firstOpenWord_, pages_.size() / 64);
    pages_.push_back({.columns = columns});
  }
}

void Table::reserve(std::size_t more) {
  reserved_ += more;
  const std::size_t wanted = (reserved_ + stride_ - 1) / stride_;
  if (wanted > pages_.size()) addPages(wanted - pages_.size());
}

std::uint32_t Table::add() {
  if (count_ == pages_.size() * stride_) addPages(1 + pages_.size() / 16);
  while (open_[firstOpenWord_] == 0) ++firstOpenWord_;
  const std::size_t index = 64 * firstOpenWord_ + static_cast<std::size_t>(std::countr_zero(open_[firstOpenWord_]));
  Page& page = pages_[index];
  const auto lane = static_cast<std::size_t>(std::countr_one(page.used));
  page.used |= laneBit(lane);
  if (page.used == ~Lanes{0} >> (kPageLanes - stride_)) open_[firstOpenWord_] &= ~laneBit(index % 64);
  pagesInUse_ = std::max(pagesInUse_, index + 1);
  ++count_;
  return static_cast<std::uint32_t>(index * kPageLanes + lane);
}

void Table::remove(std::uint32_t place) {
  const std::size_t index = place / kPageLanes;
  const Lanes bit = laneBit(place % kPageLanes);
  Page& page = pages_[index];
  activeCount -= (page.evaluated() & bit) != 0 ? 1 : 0;
  page.used &= ~bit;
  page.active &= ~bit;
  page.posed &= ~bit;
  page.special &= ~bit;
  page.unwritten &= ~bit;
  page.atEnd &= ~bit;
  page.pingPong &= ~bit;
  page.columns->due[place % kPageLanes] = kNever;
  for (std::size_t entity = 0; entity < shape_.entities; ++entity) gone(page.columns, entity) &= ~bit;
  open_[index / 64] |= laneBit(index % 64);
  firstOpenWord_ = std::min(firstOpenWord_, index / 64);
  while (pagesInUse_ > 0 && pages_[pagesInUse_ - 1].used == 0) --pagesInUse_;
  --count_;
}

std::uint32_t Table::moveLast() {
  const std::size_t lastPage = pagesInUse_ - 1;
  const std::uint32_t place = add();
  const Page& from = pages_[lastPage];
  Page& to = pageOf(place);
  const auto source = static_cast<std::size_t>(std::countr_zero(from.used));
  const std::size_t lane = place % kPageLanes;
  const auto move = [&](auto column) { column(to.columns)[lane] = column(from.columns)[source]; };
  const auto moveBit = [&](Lanes& target, Lanes lanes) { target |= (lanes >> source & 1) << lane; };

  move([](TimeColumns* page) { return page->anchorClock; });
  move([](TimeColumns* page) { return page->anchorLocal; });
  move([](TimeColumns* page) { return page->rate; });
  move([](TimeColumns* page) { return page->position; });
  move([](TimeColumns* page) { return page->due; });
  move([](TimeColumns* page) { return page->slot; });
  move([](TimeColumns* page) { return page->clock; });
  for (std::size_t i = 0; i < shape_.registers; ++i)
    move([&](TimeColumns* page) { return registers(page) + i * stride_; });
  for (std::size_t i = 0; i < shape_.entities; ++i) {
    move([&](TimeColumns* page) { return entities(page, i); });
    if (goneAt_ != nodesAt_) move([&](TimeColumns* page) { return nodes(page, i); });
    moveBit(gone(to.columns, i), gone(from.columns, i));
  }
  moveBit(to.active, from.active);
  moveBit(to.posed, from.posed);
  moveBit(to.unwritten, from.unwritten);
  moveBit(to.atEnd, from.atEnd);
  moveBit(to.pingPong, from.pingPong);
  activeCount += from.evaluated() >> source & 1;
  // The pool's rows stay behind: they are only a cache.
  moveBit(to.special, plan_ ? from.special : ~Lanes{0});
  to.earliest = std::min(to.earliest, to.columns->due[lane]);
  remove(static_cast<std::uint32_t>(lastPage * kPageLanes + source));
  return place;
}

}  // namespace tween::detail
