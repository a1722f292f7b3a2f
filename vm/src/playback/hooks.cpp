#include "playback/hooks.hpp"

#include <algorithm>

#include "format/sort.hpp"
#include "tween/await.hpp"

namespace tween::detail {
namespace {

Wait* waitOf(const Hook& hook) {
  Wait* const* wait = std::get_if<Wait*>(&hook.call);
  return wait != nullptr ? *wait : nullptr;
}

}  // namespace

template <class Visit>
void Hooks::forEachListed(Visit visit) {
  for (const auto& hook : pool_->hooks) {
    if (hook->isListed) visit(*hook);
  }
}

template <class Test>
void Hooks::dropDueCallbacks(Test test) {
  for (SharedHook& hook : due_) {
    if (hook && hook->isCallback() && test(*hook)) retired_.push_back(std::move(hook));
  }
}

void Hooks::retireTags(const std::function<bool(Tag)>& test) {
  forEachListed([&](Hook& hook) {
    if (test(hook.tag)) orphan(unlist(hook));
  });
  dropDueCallbacks([&](const Hook& hook) { return test(hook.tag); });
}

SharedHook Hooks::make(Hook::Call call) {
  if (pool_->free.empty()) {
    const auto index = static_cast<std::uint32_t>(pool_->hooks.size());
    Hook& added = *pool_->hooks.emplace_back(std::make_unique<Hook>(Hook{.index = index, .pool = pool_.get()}));
    pool_->free.reserve(pool_->hooks.capacity());
    pool_->free.push_back(&added);
  }
  Hook& hook = *pool_->free.back();
  pool_->free.pop_back();
  hook.call = std::move(call);
  hook.order = ++order_;
  if (Wait* wait = waitOf(hook)) wait->hook_ = hook.index;
  return SharedHook(hook);
}

void Hooks::list(Hook& hook) {
  if (hook.id == kNoPlayback && byTag_.growFor(++onTags_)) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> others;
    forEachListed([&](const Hook& it) {
      if (it.id == kNoPlayback) others.emplace_back(it.order, it.index);
    });
    format::sort(others);
    for (const auto& [order, index] : others) joinRing(byTag_[at(index).tag.id], index, false, ringOf());
  }
  if (hook.id != kNoPlayback && hook.id >= byPlayback_.size())
    byPlayback_.resize(hook.id + std::size_t{1}, format::kNone);
  joinRing(hook.id != kNoPlayback ? byPlayback_[hook.id] : byTag_[hook.tag.id], hook.index, false, ringOf());
  hook.isListed = true;
  ++hook.references;
}

SharedHook Hooks::unlist(Hook& hook) {
  leaveRing(hook.id != kNoPlayback ? byPlayback_[hook.id] : byTag_[hook.tag.id], hook.index, ringOf());
  onTags_ -= hook.id == kNoPlayback ? 1 : 0;
  hook.isListed = false;
  --hook.references;
  return SharedHook(hook);
}

void Hooks::add(PlaybackId id, Tag tag, Hook::Call call) {
  const SharedHook hook = make(std::move(call));
  hook->id = id;
  hook->tag = tag;
  list(*hook);
}

void Hooks::defer(Wait& wait) { deferred_.push_back(make(&wait)); }

void Hooks::abandon(Wait& wait) {
  Hook& hook = at(*std::exchange(wait.hook_, std::nullopt));
  hook.call = {};
  if (hook.isListed) unlist(hook);
}

void Hooks::orphan(SharedHook hook) {
  Wait* const wait = waitOf(*hook);
  if (wait != nullptr) wait->outcome_ = State::kCancelled;
  (wait != nullptr ? orphans_ : retired_).push_back(std::move(hook));
}

HWY_NOINLINE void Hooks::retire(PlaybackId id) {
  while (has(id)) orphan(unlist(at(byPlayback_[id])));
}

void Hooks::retire(Tag tag) {
  walkRing(byTag_[tag.id], ringOf(), [&](std::uint32_t index) {
    if (at(index).tag == tag) orphan(unlist(at(index)));
    return true;
  });
  dropDueCallbacks([&](const Hook& hook) { return hook.tag == tag; });
}

void Hooks::wake(Hook& hook, State outcome) {
  if (Wait* wait = waitOf(hook)) wait->outcome_ = outcome;
  due_.push_back(unlist(hook));
}

void Hooks::lineUp(PlaybackId id, const Event& event) {
  occasion_ = event;
  walkRing(byPlayback_[id], ringOf(), [&](std::uint32_t index) {
    Hook& hook = at(index);
    if (std::holds_alternative<std::function<void(const Event&)>>(hook.call)) due_.emplace_back(hook);
    const Wait* const wait = waitOf(hook);
    if (wait != nullptr && wait->cause_.kind == Wait::For::kEvent && wait->cause_.event == event.name)
      wake(hook, State::kFinished);
    return true;
  });
}

void Hooks::lineUp(PlaybackId id, const End& end) {
  occasion_ = end;
  walkRing(byPlayback_[id], ringOf(), [&](std::uint32_t index) {
    Hook& hook = at(index);
    if (const Wait* wait = waitOf(hook)) {
      wake(hook, wait->cause_.kind == Wait::For::kEvent ? State::kCancelled : end.state);
    } else if (std::holds_alternative<std::function<void(const End&)>>(hook.call) ||
               (end.state == State::kFinished && std::holds_alternative<std::function<void()>>(hook.call))) {
      due_.emplace_back(hook);
    }
    return true;
  });
}

void Hooks::lineUp(Tag tag, State outcome) {
  walkRing(byTag_[tag.id], ringOf(), [&](std::uint32_t index) {
    if (at(index).tag == tag) wake(at(index), outcome);
    return true;
  });
}

bool Hooks::listensTo(Tag tag) const {
  bool found = false;
  walkRing(byTag_[tag.id], ringOf(), [&](std::uint32_t index) { return !(found = at(index).tag == tag); });
  return found;
}

void Hooks::watch(Tag tag, State outcome) {
  if (!watched_.empty() && watched_.back().tag == tag) watched_.pop_back();
  watched_.push_back({tag, outcome});
}

void Hooks::lineUpOrphans() {
  for (SharedHook& hook : orphans_) due_.push_back(std::move(hook));
  orphans_.clear();
}

void Hooks::beginTick(const std::function<bool(Tag)>& isBusy) {
  lineUpOrphans();
  for (SharedHook& hook : deferred_) due_.push_back(std::move(hook));
  deferred_.clear();
  // The older entries for a tag are there only if no tick has begun since, so they must count for nothing.
  const auto first = static_cast<std::ptrdiff_t>(due_.size());
  for (auto it = watched_.rbegin(); it != watched_.rend(); ++it) {
    if (listensTo(it->tag) && !isBusy(it->tag)) lineUp(it->tag, it->outcome);
  }
  format::sortBy(std::span(due_.begin() + first, due_.end()), [](const auto& it) { return it->order; });
  watched_.clear();
}

void Hooks::callNext() {
  const SharedHook hook = std::move(due_[nextDue_++]);
  if (!hasDue()) {
    due_.clear();
    nextDue_ = 0;
  }
  if (!hook) return;
  if (const auto* plain = std::get_if<std::function<void()>>(&hook->call)) return (*plain)();
  if (const auto* onEnd = std::get_if<std::function<void(const End&)>>(&hook->call))
    return (*onEnd)(*std::get_if<End>(&occasion_));
  if (const auto* onEvent = std::get_if<std::function<void(const Event&)>>(&hook->call))
    return (*onEvent)(*std::get_if<Event>(&occasion_));
  if (Wait* wait = waitOf(*hook)) {
    abandon(*wait);
    wait->coroutine_.resume();
  }
}

void Hooks::keepOccasion() {
  Event* const event = std::get_if<Event>(&occasion_);
  if (event == nullptr || (eventName_ && event->name.data() == eventName_->data())) return;
  eventName_ = std::make_shared<const std::string>(event->name);
  event->name = *eventName_;
}

void Hooks::destroyRetired() {
  // One at a time, since each may retire others.
  while (!retired_.empty()) {
    const SharedHook hook = std::move(retired_.back());
    retired_.pop_back();
  }
}

void Hooks::save(Saved& saved) {
  if (saved.pool != pool_) {
    saved.listed.clear();
    saved.due.clear();
    saved.pool = pool_;
  }
  for (Saved::Listed& it : saved.listed) retired_.push_back(std::move(it.hook));
  for (SharedHook& hook : saved.due) retired_.push_back(std::move(hook));
  saved.listed.clear();
  saved.due.clear();
  forEachListed([&](Hook& hook) {
    if (hook.isCallback()) saved.listed.push_back({SharedHook(hook), hook.id});
  });
  for (const SharedHook& hook : due_) {
    if (hook && hook->isCallback()) saved.due.push_back(hook);
  }
  saved.occasion = occasion_;
  saved.eventName = eventName_;
}

void Hooks::takeAll(const std::function<Handle(PlaybackId)>& handleOf) {
  forEachListed([&](Hook& hook) {
    loose_.push_back({unlist(hook), hook.id != kNoPlayback ? handleOf(hook.id) : Handle()});
  });
  dropDueCallbacks([](const Hook&) { return true; });
  occasion_ = {};
}

void Hooks::putBack(const Saved* saved, const std::function<PlaybackId(Handle)>& find) {
  const auto isBefore = [](const Loose& a, const Loose& b) { return a.hook->order < b.hook->order; };
  format::sort(loose_, isBefore);
  for (Loose& it : loose_) {
    it.hook->id = it.handle ? find(it.handle) : kNoPlayback;
    if ((it.handle && it.hook->id == kNoPlayback) || (saved != nullptr && it.hook->isCallback()))
      orphan(std::move(it.hook));
  }
  std::erase_if(loose_, [](const Loose& it) { return !it.hook; });
  if (saved != nullptr) {
    for (const Saved::Listed& it : saved->listed) {
      it.hook->id = it.id;
      loose_.push_back({it.hook, {}});
    }
    format::sort(loose_, isBefore);
    due_.insert(due_.end(), saved->due.begin(), saved->due.end());
    occasion_ = saved->occasion;
    eventName_ = saved->eventName;
  }
  for (const Loose& it : loose_) {
    list(*it.hook);
    if (it.hook->id == kNoPlayback) watch(it.hook->tag, State::kCancelled);
  }
  loose_.clear();
}

}  // namespace tween::detail
