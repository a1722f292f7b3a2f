#include "schedule/table.hpp"

#include <algorithm>
#include <utility>

#include "schedule/block_plan.hpp"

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
  if (hotBytes_ + coldBytes_ <= kLargestFullPage) return;
  stride_ = kVectorLanes;
  layOut();
}

Table::~Table() = default;

void Table::layOut() {
  std::size_t size = sizeof(TimeColumns) + shape_.entities * stride_ * sizeof(Entity);
  const auto take = [&](std::size_t bytes) { return std::exchange(size, size + bytes); };
  rowsAt_.clear();
  for (const TrackShape& track : shape_.tracks) {
    const std::size_t floats = 2 + track.numbers() + (track.hasOpcodes() ? 1 : 0);
    if (track.points > 0) rowsAt_.push_back(take(stride_ * (3 * sizeof(double) + floats * sizeof(float))));
  }
  hotRegisters_ = plan_ ? plan_->registers : 0;
  registersAt_ = take(hotRegisters_ * stride_ * sizeof(float));
  goneAt_ = take((shape_.entities + shape_.tracks.size()) * sizeof(Lanes));
  hotBytes_ = (size + sizeof(CacheLine) - 1) / sizeof(CacheLine) * sizeof(CacheLine);

  size = sizeof(ColdColumns) + (shape_.registers - hotRegisters_) * stride_ * sizeof(float);
  const bool needsNodes = shape_.entities > 1 || shape_.tracks.empty();
  nodesAt_ = take(needsNodes ? shape_.entities * stride_ * sizeof(std::uint32_t) : 0);
  coldBytes_ = size;
}

void Table::addPages(std::size_t count) {
  const std::size_t hotLines = hotBytes_ / sizeof(CacheLine);
  const std::size_t coldLines = coldBytes_ / sizeof(CacheLine);
  // A column more, since Registers::rest points at a lane even where there are none.
  CacheLine* hot = memory_.emplace_back(std::make_unique<CacheLine[]>(count * (hotLines + coldLines) + 4)).get();
  CacheLine* cold = hot + count * hotLines;
  if (count > 1) pages_.reserve(pages_.size() + count);
  open_.resize((pages_.size() + count + 63) / 64);
  for (std::size_t i = 0; i < count; ++i) {
    open_[pages_.size() / 64] |= laneBit(pages_.size() % 64);
    firstOpenWord_ = std::min(firstOpenWord_, pages_.size() / 64);
    pages_.push_back({new (hot + i * hotLines) TimeColumns{}, new (cold + i * coldLines) ColdColumns{}});
    std::fill_n(pages_.back().cold->due, kPageLanes, kNever);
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
  if (page.used == kAllLanes >> (kPageLanes - stride_)) open_[firstOpenWord_] &= ~laneBit(index % 64);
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
  page.leftOver &= ~bit;
  page.dead &= ~bit;
  page.cold->due[place % kPageLanes] = kNever;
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
  move([](TimeColumns* page) { return page->clock; });
  to.cold->due[lane] = from.cold->due[source];
  to.cold->slot[lane] = from.cold->slot[source];
  for (std::size_t i = 0; i < shape_.registers; ++i) registers(to, lane)[i] = registers(from, source)[i];
  for (std::size_t i = 0; i < shape_.entities; ++i) {
    move([&](TimeColumns* page) { return entities(page, i); });
    if (nodesAt_ != coldBytes_) nodes(to.cold, i)[lane] = nodes(from.cold, i)[source];
    moveBit(gone(to.columns, i), gone(from.columns, i));
  }
  moveBit(to.active, from.active);
  moveBit(to.posed, from.posed);
  moveBit(to.unwritten, from.unwritten);
  moveBit(to.atEnd, from.atEnd);
  moveBit(to.pingPong, from.pingPong);
  activeCount += from.evaluated() >> source & 1;
  // The pool's rows stay behind: they are only a cache.
  moveBit(to.special, plan_ ? from.special : kAllLanes);
  to.earliest = std::min(to.earliest, to.cold->due[lane]);
  remove(static_cast<std::uint32_t>(lastPage * kPageLanes + source));
  return place;
}

}  // namespace tween::detail
