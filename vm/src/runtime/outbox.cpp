#include "runtime/outbox.hpp"

namespace tween::detail {

std::optional<std::uint32_t> Chains::extend() {
  if (child_ != kUnknown) return child_;
  const std::uint32_t index = (parent_ - base_) & kMask;
  if (parent_ == 0 || index > links_.size()) return child_ = base_;
  if (index == 0) {
    links_.push_back(2);
    return child_ = (base_ + static_cast<std::uint32_t>(links_.size())) & kMask;
  }
  if (links_[index - 1] == kMaxLinks) return std::nullopt;
  ++links_[index - 1];
  return child_ = parent_;
}

void Outbox::stop() {
  chains_.enterCallback(lastChain_);
  core_.isHostLooking = true;
}

void Outbox::goOn() {
  chains_.leaveCallback();
  events_.clear();
  ends_.clear();
}

void Outbox::beginTick(bool isStepping) {
  isStepping_ = isStepping;
  events_.clear();
  ends_.clear();
  room_ = maxEvents_;
  report_ = {};
  chains_.beginTick();
}

HWY_NOINLINE void Outbox::callDueHooks(std::uint32_t chain) {
  const bool wasLooking = std::exchange(core_.isHostLooking, true);
  while (core_.hooks.hasDue()) {
    chains_.enterCallback(chain);
    core_.hooks.callNext();
  }
  core_.hooks.occasion() = {};
  chains_.enterCallback(chain);
  core_.hooks.destroyRetired();
  chains_.leaveCallback();
  core_.isHostLooking = wasLooking;
}

bool Outbox::resume() {
  const Hooks::Occasion occasion = core_.hooks.occasion();
  callDueHooks(0);
  if (const Event* event = std::get_if<Event>(&occasion)) deliver(*event, 0);
  return std::holds_alternative<End>(occasion);
}

void Outbox::endTick() {
  core_.hooks.keepOccasion();
  chains_.leaveCallback();
  running_ = nullptr;
  retired_.reset();
}

void Outbox::reserve(Room& room, const Reservation& total) {
  room.make(events_, total.events);
  room.make(ends_, total.ends);
  if (callsOnEvent() || callsOnEnd()) chains_.reserve(room, total.playbacks);
}

}  // namespace tween::detail
