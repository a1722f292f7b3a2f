#include "plot/recording.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "scene/traces.hpp"
#include "simulation.hpp"
#include "support/format.hpp"
#include "support/log.hpp"

namespace tweenc {
namespace {

using tween::Time;

constexpr std::size_t kMostValues = 1'000'000;
constexpr std::size_t kMostSeries = 2'000;
constexpr std::size_t kMostMarks = 2'000;
/// A rate at which no frame but the first ever comes, so that only moments and commands end a tick.
constexpr double kNoFrames = 1e-12;

class Recorder : public Observer {
 public:
  explicit Recorder(Recording& recording) : recording_(recording) {}

  [[nodiscard]] std::size_t eventsLeftOut() const { return events_ - std::min(events_, kMostMarks); }

  void frame(Time time, const World& world) override {
    recording_.times.push_back(time.seconds());
    for (Series& series : recording_.series) {
      series.values.push_back(world.isAlive(series.entity) ? world.value(series.entity, series.field) : NAN);
    }
    if (recording_.scene->handles.empty()) return;
    const std::optional<tween::PlaybackInfo> info = world.playback(0);
    if (info && info->state != tween::State::kWaiting && ownMarks_ < kMostMarks) follow(*info, time.seconds());
  }

  void event(const tween::Event& event) override {
    if (events_++ >= kMostMarks) return;
    recording_.marks.push_back({Mark::Kind::kEvent, event.time.seconds(), std::string(event.name), event.entity});
  }

 private:
  /// Marks the groups and labels that the playback has reached since the last moment.
  void follow(const tween::PlaybackInfo& info, double now) {
    const std::optional<tween::PlaybackInfo> last = std::exchange(last_, info);
    const bool same = last && last->timeline == info.timeline;
    if (same && (last->step != info.step || last->cycle != info.cycle)) add({Mark::Kind::kStep, now, {}, info.entity});
    if (info.cycle > 0) return;
    for (const tween::LabelInfo& label : info.labels) {
      const bool passed =
          same ? (last->elapsed < label.time) != (info.elapsed < label.time) : info.elapsed == label.time;
      if (passed) add({Mark::Kind::kLabel, now, std::string(label.name), info.entity});
    }
  }

  void add(Mark mark) {
    recording_.marks.push_back(std::move(mark));
    ++ownMarks_;
  }

  Recording& recording_;
  std::optional<tween::PlaybackInfo> last_;
  std::size_t events_ = 0;
  std::size_t ownMarks_ = 0;
};

std::vector<Series> chooseSeries(const Scene& scene, std::size_t mostEntities) {
  std::vector<Series> chosen;
  std::size_t entities = 0;
  for (const Trace& trace : tracesOf(scene, mostEntities + 1)) {
    const bool isNew = chosen.empty() || chosen.back().entity != trace.entity;
    if ((isNew && entities == mostEntities) || chosen.size() == kMostSeries) {
      logWarning("showing " + counted(chosen.size(), "curve") + " of the first " + std::to_string(entities) + " of " +
                 std::to_string(scene.entities.size()) + " entities; 'tweenc simulate' prints them all");
      break;
    }
    entities += isNew ? 1 : 0;
    chosen.push_back({trace.entity, trace.field});
  }
  return chosen;
}

Time endOf(const Scene& scene, RunOptions options) {
  if (options.duration) return *options.duration;
  options.fps = kNoFrames;
  return runScene(scene, options, {}).end;
}

/// From 0 to `end`, both included: `rate` a second, or evenly spread if that would make more than `most`.
std::vector<Time> momentsUntil(Time end, double rate, std::size_t most) {
  const auto flicks = static_cast<double>(end.flicks());
  const double gap = std::max({rate > 0 ? Time::kFlicksPerSecond / rate : 0, flicks / static_cast<double>(most), 1.0});
  std::vector<Time> moments = {Time()};
  for (std::size_t k = 1; static_cast<double>(k) * gap < flicks - 0.5; ++k) {
    moments.push_back(Time::fromFlicks(std::llround(static_cast<double>(k) * gap)));
  }
  if (end > moments.back()) moments.push_back(end);
  return moments;
}

}  // namespace

bool Series::varies() const {
  const auto first = std::ranges::find_if(values, [](float value) { return std::isfinite(value); });
  return std::any_of(first, values.end(), [&](float value) { return std::isfinite(value) && value != *first; });
}

std::span<const Series> Recording::seriesOf(std::size_t entity) const {
  // Not ranges::equal_range, whose result Clang 14 cannot compile with libstdc++.
  return {std::ranges::lower_bound(series, entity, {}, &Series::entity),
          std::ranges::upper_bound(series, entity, {}, &Series::entity)};
}

const Series* Recording::find(std::size_t entity, std::string_view field) const {
  for (const Series& candidate : seriesOf(entity)) {
    if (scene->fields[candidate.field].info.name == field) return &candidate;
  }
  return nullptr;
}

std::vector<std::size_t> Recording::entities() const {
  std::vector<std::size_t> found;
  for (const Series& each : series) {
    if (found.empty() || found.back() != each.entity) found.push_back(each.entity);
  }
  return found;
}

Recording record(const Scene& scene, RunOptions options, bool tickAtFps, const RecordingDetail& detail) {
  Recording recording{.scene = &scene, .series = chooseSeries(scene, detail.mostEntities)};
  if (options.at.empty()) {
    const std::size_t most = std::min(detail.mostMoments, kMostValues / (recording.series.size() + 1));
    options.at = momentsUntil(endOf(scene, options), tickAtFps ? options.fps : detail.rate, most);
  }
  if (!tickAtFps) options.fps = kNoFrames;

  Recorder recorder(recording);
  recording.ok = runAndReport(scene, options, {&recorder}).ok;
  if (recorder.eventsLeftOut() > 0) {
    logWarning("showing the first " + counted(kMostMarks, "event") + ", and leaving out " +
               std::to_string(recorder.eventsLeftOut()));
  }
  std::ranges::stable_sort(recording.marks, {}, &Mark::time);
  return recording;
}

}  // namespace tweenc
