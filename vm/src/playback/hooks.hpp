#pragma once

#include <span>
#include <string>

#include "playback/hook.hpp"

namespace tween::detail {

/// The callbacks and waiting coroutines of playbacks and tags. It lines up those that are due, and the outbox calls
/// them one by one: if one throws, the others are still here for the next tick.
class Hooks {
 public:
  /// What those that are due are called for. A tag's are called for nothing.
  using Occasion = std::variant<std::monostate, Event, End>;
  /// The callbacks, for a checkpoint. A coroutine cannot be taken back, so none is in it.
  struct Saved {
    std::shared_ptr<HookPool> pool;
    struct Listed {
      SharedHook hook;
      PlaybackId id = kNoPlayback;
    };
    std::vector<Listed> listed;
    std::vector<SharedHook> due;
    Occasion occasion;
    std::shared_ptr<const std::string> eventName;
  };

  [[nodiscard]] bool has(PlaybackId id) const { return id < byPlayback_.size() && byPlayback_[id] != format::kNone; }
  /// For a playback with this tag, or with kNoPlayback for the tag itself.
  void add(PlaybackId id, Tag tag, Hook::Call call);
  /// For a coroutine that has nothing to wait for but the next tick.
  void defer(Wait& wait);
  /// For one that is being destroyed.
  void abandon(Wait& wait);
  /// A playback's handle has gone stale. Its coroutines are orphans, to resume in the tick under way or else in the
  /// next.
  void retire(PlaybackId id);
  /// The same for a tag's own. No callback of its playbacks that is already due will run either.
  void retire(Tag tag);
  /// The same for all whose tags, or lack of one, pass a test. The Vm must end with none left.
  void retireTags(const std::function<bool(Tag)>& test);

  void lineUp(PlaybackId id, const Event& event);
  void lineUp(PlaybackId id, const End& end);
  void lineUp(Tag tag, State outcome);
  [[nodiscard]] bool listensTo(Tag tag) const;
  /// Has the next tick see whether the tag is still in use.
  void watch(Tag tag, State outcome);
  struct Watched {
    Tag tag;
    State outcome = State::kFinished;
  };
  [[nodiscard]] std::span<const Watched> watched() const { return watched_; }
  /// Lines up what has waited for the next tick. `isBusy` says whether a tag has playbacks that are yet to end.
  void beginTick(const std::function<bool(Tag)>& isBusy);

  [[nodiscard]] bool hasDue() const { return nextDue_ < due_.size(); }
  [[nodiscard]] bool awaitsTick() const {
    return hasDue() || !deferred_.empty() || !orphans_.empty() || occasion_.index() != 0;
  }
  /// Takes the first that is due out of the line, and calls it.
  void callNext();
  Occasion& occasion() { return occasion_; }
  /// After a callback has thrown: an event's name need not last until the next tick.
  void keepOccasion();

  [[nodiscard]] bool hasOrphans() const { return !orphans_.empty(); }
  void lineUpOrphans();
  [[nodiscard]] bool hasRetired() const { return !retired_.empty(); }
  /// Only where a callback could run.
  void destroyRetired();

  void save(Saved& saved);
  /// The first half of a restore: takes all off their lists, and leaves only coroutines due.
  void takeAll(const std::function<Handle(PlaybackId)>& handleOf);
  /// The second. With `saved`, its callbacks take the place of those that were taken. `find` gives a handle's playback.
  void putBack(const Saved* saved, const std::function<PlaybackId(Handle)>& find);

 private:
  /// A hook that is off its list, while a restore changes the playbacks.
  struct Loose {
    SharedHook hook;
    Handle handle;
  };

  [[nodiscard]] Hook& at(std::uint32_t index) const { return *pool_->hooks[index]; }
  [[nodiscard]] auto ringOf() const {
    return [this](std::uint32_t index) -> Ring& { return at(index).ring; };
  }
  SharedHook make(Hook::Call call);
  void list(Hook& hook);
  /// Gives the list's share in it.
  SharedHook unlist(Hook& hook);
  /// For one that has lost what it was for.
  void orphan(SharedHook hook);
  void wake(Hook& hook, State outcome);
  template <class Visit>
  void forEachListed(Visit visit);
  template <class Test>
  void dropDueCallbacks(Test test);

  std::shared_ptr<HookPool> pool_ = std::make_shared<HookPool>();
  /// The first of each ring. By id, as far as there have been playbacks with hooks.
  std::vector<std::uint32_t> byPlayback_;
  Buckets byTag_;
  std::size_t onTags_ = 0;
  std::uint64_t order_ = 0;

  std::vector<SharedHook> due_;
  std::size_t nextDue_ = 0;
  Occasion occasion_;
  std::shared_ptr<const std::string> eventName_;
  std::vector<SharedHook> orphans_;
  std::vector<SharedHook> deferred_;
  std::vector<Watched> watched_;
  std::vector<SharedHook> retired_;
  std::vector<Loose> loose_;
};

}  // namespace tween::detail
