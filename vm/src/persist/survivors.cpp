#include "persist/survivors.hpp"

#include <algorithm>
#include <unordered_set>

#include "format/sort.hpp"

namespace tween::detail {

void takeHooks(Core& core) {
  core.hooks.takeAll([&core](PlaybackId id) { return core.playbacks.handleOf(id); });
}

void putHooksBack(Runtime& runtime, const Hooks::Saved* saved) {
  Core& core = runtime.core;
  core.hooks.putBack(saved, [&core](Handle handle) { return core.playbacks.find(handle); });
  if (!core.scopes.hasClosed()) return;
  core.hooks.retireTags([&core](Tag tag) { return core.scopes.isClosed(tag); });
  core.playbacks.tags().forEachTag([&](Tag tag) {
    if (core.scopes.isClosed(tag)) runtime.closeScope(tag, true);
  });
}

Survivors::Survivors(Runtime& runtime, const Snapshot& snapshot) : runtime_(runtime) {
  Core& core = runtime.core;
  if (runtime.variables.state().empty()) return;
  runtime.launcher.passGeneration(snapshot.generation);
  std::unordered_set<std::uint32_t> generations;
  for (const Snapshot::Playback& it : snapshot.playbacks) generations.insert(it.saved.generation);
  core.playbacks.forEach([&](PlaybackId id) {
    const Playback playback = core.playbacks[id];
    if (!playback.link.isBuiltIn) return;
    // The snapshot of another Vm may have the same handle, and its playback has the better claim to it.
    if (generations.contains(playback.record.generation)) playback.record.generation = runtime.launcher.newGeneration();
    SavedPlayback saved = capture(core, runtime.mixer, playback);
    if (!saved.has(kPaused)) saved.timeMap.anchor -= core.clockTime(playback);
    survivors_.push_back(
        {&playback.link, std::move(saved), runtime.variables.state()[id], core.playbacks.handleOf(id)});
  });
  format::sortBy(survivors_, [](const Survivor& it) { return it.saved.serial; });
}

void Survivors::putBack() {
  Core& core = runtime_.core;
  std::vector<Variables::Variable>& variables = runtime_.variables.state();
  std::uint64_t rank = 0;
  for (Survivor& it : survivors_) {
    // They take no new serials, which would change the event ids and random draws of a replay.
    it.saved.serial = std::min(++rank, core.playbacks.state().serial);
    if (!it.saved.has(kPaused)) it.saved.timeMap.anchor += core.clocks.timeAt(it.saved.clock, core.now);
    const Playback playback = install(core, kNoPlayback, *it.link, it.saved);
    const auto handleId = static_cast<PlaybackId>(it.handle.id >> 32);
    if (handleId != playback.id) core.playbacks.state().moved.push_back({it.saved.generation, handleId, playback.id});
    variables.resize(std::max<std::size_t>(variables.size(), playback.id + std::size_t{1}));
    variables[playback.id] = it.variable;
    if (it.saved.phase == Phase::kRunning) runtime_.mixer.place(playback);
    runtime_.lifecycle.reschedule(playback);
  }
}

}  // namespace tween::detail
