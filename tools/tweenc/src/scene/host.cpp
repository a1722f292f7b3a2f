#include "scene/host.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/failure.hpp"
#include "support/format.hpp"

namespace tweenc {
namespace {

using tween::ErrorCode;
using tween::Result;

/// How many events a failed `expect events` shows beyond those that were expected.
constexpr std::size_t kSurplusEvents = 8;

tween::Error unmet(std::string message) { return tween::Error(ErrorCode::kInvalidArgument, std::move(message)); }

std::size_t longestExpectation(const Scene& scene) {
  std::size_t longest = 0;
  const auto consider = [&](const SceneCommand& command) {
    const auto* expect = std::get_if<action::ExpectEvents>(&command.action);
    if (expect != nullptr) longest = std::max(longest, expect->names.size());
  };
  for (const Scene::Timed& timed : scene.commands) consider(timed.command);
  for (const Scene::Version& version : scene.versions) {
    for (const Scene::Handler& handler : version.handlers) consider(handler.command);
  }
  return longest;
}

bool agrees(std::span<const float> got, std::span<const float> wanted, float sign, std::optional<double> tolerance) {
  return std::ranges::equal(got, wanted, [&](double a, double b) {
    return std::abs(sign * a - b) <= tolerance.value_or(1e-3 + 2e-5 * std::abs(b));
  });
}

std::string describe(const std::vector<std::string>& events) {
  return events.empty() ? "none" : "'" + join(events, std::identity(), " ") + "'";
}

}  // namespace

Host::Host(const Scene& scene, const tween::VmOptions& options, const std::vector<Observer*>& observers)
    : scene_(scene),
      observers_(observers),
      vm_(options),
      world_(scene, vm_),
      eventsToKeep_(longestExpectation(scene) + kSurplusEvents) {
  for (std::string& warning : standInForExterns(scene, vm_)) warn(std::move(warning));
  // All at the start, so that every snapshot has them.
  for (std::size_t i = 0; i < scene.clocks.size(); ++i) {
    const auto clock = vm_.addClock();
    if (!clock) throw Failure(clock.error().message());
    clocks_.push_back(*clock);
  }
  switchTo(0);
  vm_.onEvent([this](const tween::Event& event) {
    if (pending_) return;
    inCallback_ = true;
    try {
      deliver(event);
    } catch (...) {
      pending_ = std::current_exception();
    }
    inCallback_ = false;
  });
  vm_.onEnd([this](const tween::End& end) {
    lastActivity_ = sceneTime(end.time);
    world_.recordEnd(end);
  });
}

void Host::switchTo(std::size_t version) {
  version_ = version;
  handlers_.clear();
  for (const auto& [event, command] : scene_.versions[version].handlers) handlers_[event].push_back(&command);
}

void Host::deliver(tween::Event event) {
  lastActivity_ = event.time = sceneTime(event.time);
  if (eventCount_++ < eventsToKeep_) firstEvents_.emplace_back(event.name);
  for (Observer* observer : observers_) observer->event(event);
  const auto found = handlers_.find(event.name);
  if (found == handlers_.end()) return;
  for (const SceneCommand* command : found->second) execute(*command);
}

void Host::tickTo(tween::Time time) {
  const auto ticked = vm_.tick(time - now_);
  if (pending_) std::rethrow_exception(pending_);
  if (!ticked) throw Failure("cannot go on to " + rounded(time.seconds(), 6) + "s: " + ticked.error().message());
  now_ = time;
  if (ticked->droppedEvents > 0 && !std::exchange(warnedOfDrops_, true)) {
    warn("the tick to " + rounded(time.seconds(), 6) + "s dropped " + counted(ticked->droppedEvents, "event") +
         " past the limit for one tick, and later ticks may too; a higher --fps makes ticks shorter");
  }
}

void Host::execute(const SceneCommand& command) {
  const Result<> done = std::visit([this](const auto& action) { return perform(action); }, command.action);
  if (done || done.error().code() == ErrorCode::kStaleHandle) return;
  // What the command line asks for is all that there is to play.
  if (command.location.file.empty()) throw UsageError(done.error().message());
  // A game would carry on after these too: they come of how things fell out, not of a fault in the scene.
  const ErrorCode code = done.error().code();
  const bool mishap = code == ErrorCode::kDeadEntity || (code == ErrorCode::kLimit && inCallback_);
  ok_ = ok_ && mishap;
  const auto severity = mishap ? tween::Severity::kWarning : tween::Severity::kError;
  if (!reportedLines_.emplace(command.location.line, severity).second) return;
  const std::string when = "at " + rounded(sceneTime(vm_.now()).seconds(), 6) + "s, ";
  report(severity, command.location, when + done.error().message());
}

void Host::warn(std::string message) { report(tween::Severity::kWarning, {}, std::move(message)); }

void Host::report(tween::Severity severity, tween::SourceLocation location, std::string message) {
  const tween::Diagnostic diagnostic{severity, std::move(location), std::move(message)};
  for (Observer* observer : observers_) observer->problem(diagnostic);
}

tween::Time Host::plannedEnd() const {
  tween::Time latest;
  for (const tween::Handle handle : planned_) {
    const auto info = vm_.info(handle);
    if (info && info->endsAt != tween::Time::forever()) latest = std::max(latest, sceneTime(info->endsAt));
  }
  return latest;
}

Result<> Host::summon(std::size_t entity) {
  if (world_.summon(entity)) return {};
  return tween::Error(ErrorCode::kDeadEntity, quote(scene_.entities[entity]) + " has been removed");
}

Result<> Host::perform(const action::Set& set) {
  for (std::size_t entity = set.entity; entity < set.entity + set.count; ++entity) {
    if (Result<> alive = summon(entity); !alive) return alive;
    world_.set(entity, set.value);
  }
  return {};
}

Result<> Host::perform(const action::Remove& remove) {
  world_.remove(remove.entity);
  return {};
}

Result<> Host::perform(const action::Play& play) {
  std::vector<tween::Entity> entities(play.count);
  std::iota(entities.begin(), entities.end(), play.entity);
  for (const tween::Entity entity : entities) {
    if (Result<> alive = summon(entity); !alive) return alive;
  }
  std::vector<tween::Argument> arguments;
  for (const auto& [name, value] : play.arguments) {
    if (value.type() == tween::Type::kEntity) world_.summon(value.entity());
    arguments.emplace_back(name, value);
  }
  tween::PlayOptions options = play.options;
  if (play.clock) options.clock = clocks_[*play.clock];

  std::vector<tween::Handle> handles(play.count);
  if (play.count == 1) {
    const auto handle = vm_.play(play.timeline, play.entity, arguments, options);
    if (!handle) return handle.error();
    handles[0] = *handle;
  } else if (Result<> played = vm_.playMany(play.timeline, entities, play.stagger, arguments, options, handles);
             !played) {
    return played;
  }
  for (std::size_t i = 0; play.handle && i < handles.size(); ++i) world_.name(*play.handle + i, handles[i]);
  if (!inCallback_) planned_.insert(planned_.end(), handles.begin(), handles.end());
  return {};
}

Result<> Host::perform(const action::Control& control) {
  using tween::Vm;
  constexpr std::array kOnHandle = {&Vm::pause, &Vm::resume, &Vm::cancel, &Vm::finish};
  const auto verb = static_cast<std::size_t>(control.verb);
  const auto forAll = [&]<class Which>(Which which) {
    constexpr std::array<std::size_t (Vm::*)(Which), 4> kCalls{&Vm::pauseAll, &Vm::resumeAll, &Vm::cancelAll,
                                                               &Vm::finishAll};
    (vm_.*kCalls[verb])(which);
  };
  if (control.tag) {
    forAll(control.tag);
  } else if (!control.onEntity) {
    return (vm_.*kOnHandle[verb])(world_.handle(control.target));
  } else if (world_.summon(control.target)) {
    forAll(tween::Entity{control.target});
  }
  return {};
}

Result<> Host::perform(const action::SetSpeed& change) {
  return vm_.setSpeed(world_.handle(change.handle), change.speed);
}

Result<> Host::perform(const action::SetWeight& change) {
  return vm_.setWeight(world_.handle(change.handle), change.weight, change.over);
}

Result<> Host::perform(const action::Seek& seek) {
  const tween::Handle handle = world_.handle(seek.handle);
  return seek.label.empty() ? vm_.seek(handle, seek.time) : vm_.seekLabel(handle, seek.label);
}

Result<> Host::perform(const action::SetTimes& change) {
  return vm_.setTimes(world_.handle(change.handle), change.times);
}

Result<> Host::perform(const action::SetArgument& change) {
  const auto& [name, value] = change.argument;
  if (value.type() == tween::Type::kEntity) world_.summon(value.entity());
  return vm_.setArgument(world_.handle(change.handle), name, value);
}

Result<> Host::perform(const action::SetRate& change) { return vm_.setRate(clocks_[change.clock], change.rate); }

Result<> Host::perform(const action::Save& /*save*/) {
  auto saved = vm_.save();
  if (!saved) return saved.error();
  snapshot_ = *std::move(saved);
  snapshotVersion_ = version_;
  world_.save();
  return {};
}

Result<> Host::perform(const action::Restore& /*restore*/) {
  const auto before = world_.lastKnown();
  if (Result<> restored = vm_.restore(snapshot_, scene_.versions[snapshotVersion_].programs); !restored)
    return restored;
  world_.restore(before);
  offset_ = now_ - vm_.now();
  switchTo(snapshotVersion_);
  return {};
}

Result<> Host::perform(const action::Reload& reload) {
  const auto reloaded = vm_.reload(scene_.versions[version_].programs[reload.program],
                                   scene_.versions[reload.version].programs[reload.program]);
  if (!reloaded) return reloaded.error();
  for (const auto& casualty : reloaded->cancelled) {
    warn("at " + rounded(now_.seconds(), 6) + "s, the reload cancelled a playback: " + casualty.reason.message());
  }
  switchTo(reload.version);
  return {};
}

Result<> Host::perform(const action::ExpectValue& expect) {
  const std::string subject = scene_.entities[expect.entity] + " " + expect.value.property;
  if (Result<> alive = summon(expect.entity); !alive) return unmet(alive.error().message());
  if (inCallback_) vm_.settle(expect.entity);
  std::vector<float> got;
  got.reserve(expect.value.fields.size());
  for (const std::size_t field : expect.value.fields) got.push_back(world_.value(expect.entity, field));
  const std::span<const float> wanted = expect.value.value.numbers();
  // q and -q are the same rotation.
  if (agrees(got, wanted, 1, expect.tolerance)) return {};
  if (expect.value.isRotation && agrees(got, wanted, -1, expect.tolerance)) return {};
  return unmet("expected " + subject + " to be " + valueText(wanted) + ", but it is " + valueText(got));
}

Result<> Host::perform(const action::ExpectEvents& expect) {
  if (firstEvents_ == expect.names) return {};
  const std::uint64_t more = eventCount_ - firstEvents_.size();
  return unmet("expected the events so far to be " + describe(expect.names) + ", but they are " +
               describe(firstEvents_) + (more > 0 ? " and " + std::to_string(more) + " more" : ""));
}

}  // namespace tweenc
