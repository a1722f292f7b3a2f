#include "sweep/sweep.hpp"

#include <algorithm>

#include "playback/parameters.hpp"

namespace tween::detail {
namespace {

bool targetsHaveAddresses(const Table& table) {
  for (const Link* link : table.users) {
    for (const auto& fields : link->followed) {
      const auto lacksAddress = [](const HostField* it) { return it != nullptr && !it->component->hasAddresses(); };
      if (std::any_of(fields.begin(), fields.end(), lacksAddress)) return false;
    }
  }
  return true;
}

}  // namespace

void Sweep::look() {
  const auto tables = core_.tables.all();
  const auto groupAt = [&](std::size_t i) {
    Table& table = *tables[i];
    return table.shape().hasTrackers ? Jobs::Group{table.pages().size(), targetsHaveAddresses(table)} : Jobs::Group();
  };
  jobs_.run(tables.size(), groupAt, [&](std::size_t i, std::size_t first, std::size_t count) {
    Table& table = *tables[i];
    const std::span<Page> pages = table.pages().subspan(first, count);
    if (table.plan() != nullptr && targetsHaveAddresses(table)) return kernels_.lookInLockstep(table, pages);
    for (const Page& page : pages)
      forEachLane(page[kTracking],
                  [&](std::size_t lane) { lookAtTargets(core_.kernels, core_.playbacks[page.cold->id[lane]]); });
  });
}

void Sweep::evaluate() {
  const PageContext context{core_.kernels, core_.environment, core_.playbacks, core_.clocks.timesAt(core_.now)};
  const auto tables = core_.tables.all();
  for (const auto& table : tables) table->stores.update(core_.host.version());
  const auto groupAt = [&](std::size_t i) {
    Table& table = *tables[i];
    return Jobs::Group{table.activeCount > 0 ? table.pages().size() : 0, table.stores.hasAddresses(),
                       table.shape().hasPoses ? Jobs::kPagesPerJob : 1};
  };
  jobs_.run(tables.size(), groupAt, [&](std::size_t i, std::size_t first, std::size_t count) {
    Table& table = *tables[i];
    const std::span<Page> pages = table.pages().subspan(first, count);
    if (table.shape().hasPoses) return runClips(context, table, pages);
    if (table.shape().isScalar) {
      for (Page& page : pages) page[kLeftOver] = page[kActive];
      return;
    }
    (table.plan() != nullptr ? kernels_.runLockstep : kernels_.runPool)(context, table, pages);
    if (table.shape().keptFloats > 0) keepPoses(context, table, pages);
  });
}

void Sweep::noteChanges(const Table& table, const Page& page) {
  for (const StorePlan::Batch& batch : table.stores.batches()) {
    const Destination& to = table.shape().tracks[batch.firstTrack];
    if (!to.run.component->listsChanges()) continue;
    Lanes written = 0;
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) written |= table.written(page)[track];
    forEachLane(written, [&](std::size_t lane) { to.run.component->noteChange(table.entities(page, to.role)[lane]); });
  }
}

}  // namespace tween::detail
