#pragma once

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tween/vm.hpp"

// Optional: this header needs EnTT, and nothing else in tween includes it.

namespace tween {

struct EnttOptions {
  /// After each tick, `patch` the components that it wrote, so that the registry's `on_update` listeners hear of them.
  bool signalUpdates = true;
};

/// Lets a Vm play on the entities of an EnTT registry. Both must outlive this and stay where they are, and the registry
/// must outlive the Vm's last call.
///
/// Components are looked up when they are needed, so their storage may grow, shrink or be sorted at any time, in
/// callbacks too. Destroying an entity cancels its playbacks at once. Taking a component away cancels those that drive
/// it, when they next need it.
///
/// If the registry is swapped or assigned, playbacks go on with the entities of the same ids in what it holds now, and
/// the others are cancelled when they next need them. Destroying an entity cancels at once again from the next `tick`
/// on.
template <class Registry = entt::registry>
class EnttBinding {
 public:
  using EnttEntity = typename Registry::entity_type;

  EnttBinding(Vm& vm, Registry& registry) : vm_(vm), registry_(registry) { listen(); }
  EnttBinding(const EnttBinding&) = delete;
  EnttBinding& operator=(const EnttBinding&) = delete;
  ~EnttBinding() {
    listener_->binding = nullptr;
    registry_.template on_destroy<EnttEntity>().disconnect(listener_.get());
    if (auto* listeners = registry_.ctx().template find<Listeners>()) std::erase(*listeners, listener_);
  }

  /// The Vm's id for an entity. It includes the version, so a recycled entity is a different one.
  static constexpr Entity id(EnttEntity entity) { return static_cast<Entity>(entt::to_integral(entity)); }
  /// The entity that an event or end names; entt::null for an id that cannot be one.
  static constexpr EnttEntity entity(Entity id) {
    using Integer = decltype(entt::to_integral(EnttEntity{}));
    if (id > (std::numeric_limits<Integer>::max)()) return entt::null;
    return static_cast<EnttEntity>(static_cast<Integer>(id));
  }

  /// `bind<Position>("Transform", {{"x", &Position::x}, {"y", &Position::y}})`.
  template <class Component>
  Result<> bind(std::string_view component, std::initializer_list<Member<Component>> members,
                const EnttOptions& options = {}) {
    const auto addresses = [&registry = registry_](std::span<const Entity> ids, std::span<void*> out) {
      findAll<Component>(registry, ids, out);
    };
    Result<> bound = vm_.bind<Component>(component, addresses, members, {.listChanges = options.signalUpdates});
    if (!bound) return bound;
    std::erase_if(signalled_, [&](const Signalled& entry) { return entry.component == component; });
    if (options.signalUpdates) signalled_.push_back({std::string(component), &EnttBinding::patchChanges<Component>});
    return bound;
  }

  /// Vm::tick, and then the signals: one for each component that it wrote.
  Result<TickReport> tick(Time dt) {
    listen();
    Result<TickReport> report = vm_.tick(dt);
    // By index, as a listener may bind.
    for (std::size_t i = 0; report && i < signalled_.size(); ++i) {
      (this->*signalled_[i].patch)(signalled_[i].component);
    }
    return report;
  }

 private:
  struct Signalled {
    std::string component;
    void (EnttBinding::*patch)(std::string_view component);
  };

  // A registry's signals go with its contents, and so does its context: that keeps alive what they are connected to.
  struct Listener {
    EnttBinding* binding;

    void remove(Registry& registry, EnttEntity destroyed) const {
      if (binding != nullptr && &registry == &binding->registry_) binding->vm_.remove(id(destroyed));
    }
  };
  using Listeners = std::vector<std::shared_ptr<Listener>>;

  void listen() {
    auto& listeners = registry_.ctx().template emplace<Listeners>();
    if (std::find(listeners.begin(), listeners.end(), listener_) != listeners.end()) return;
    listeners.push_back(listener_);
    registry_.template on_destroy<EnttEntity>().template connect<&Listener::remove>(*listener_);
  }

  // Threads may call this at once, so it asks a const registry, which never makes a storage.
  template <class Component>
  static void findAll(const Registry& registry, std::span<const Entity> ids, std::span<void*> addresses) {
    const auto* storage = registry.template storage<Component>();
    std::transform(ids.begin(), ids.end(), addresses.begin(), [storage](Entity given) -> void* {
      const EnttEntity owner = entity(given);
      return storage != nullptr && storage->contains(owner) ? const_cast<Component*>(&storage->get(owner)) : nullptr;
    });
  }

  template <class Component>
  void patchChanges(std::string_view component) {
    if (registry_.template on_update<Component>().empty()) return;
    // A copy, as a listener may call the Vm; and it may destroy entities that are further down the list.
    const std::span<const Entity> changes = vm_.changes(component);
    changed_.assign(changes.begin(), changes.end());
    auto& storage = registry_.template storage<Component>();
    for (std::size_t i = 0; i < changed_.size(); ++i) {
      if (storage.contains(entity(changed_[i]))) storage.patch(entity(changed_[i]));
    }
  }

  Vm& vm_;
  Registry& registry_;
  std::shared_ptr<Listener> listener_ = std::make_shared<Listener>(Listener{this});
  std::vector<Signalled> signalled_;
  std::vector<Entity> changed_;
};

}  // namespace tween
