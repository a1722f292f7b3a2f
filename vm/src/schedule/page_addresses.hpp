#pragma once

#include "schedule/table.hpp"

namespace tween::detail {

/// Where the components of a page's entities are. Tracks of one component follow one another and share the answer.
class PageAddresses {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): resolve fills in the addresses.
  PageAddresses(const Table& table, Page& page) : table_(table), page_(page) {}

  /// Returns those of the lanes whose entity is alive, and notes the others as gone. `findAll` is a quick way through
  /// an array, which may give up.
  template <class FindAll>
  Lanes resolve(const TrackLink& target, Lanes which, FindAll findAll) {
    if (component_ != target.run.component || entity_ != target.entity) {
      component_ = target.run.component;
      entity_ = target.entity;
      dead_ = table_.gone(page_.columns, entity_);
      const StridedArray* array = component_->array();
      if (array == nullptr || !findAll(*array, table_.entities(page_.columns, entity_), addresses_)) lookUp();
    }
    if ((which & dead_) != 0) noteDead(target.entity, which & dead_);
    return which & ~dead_;
  }
  [[nodiscard]] void* const* addresses() const { return addresses_; }

  void writeByAccessors(const StorePlan::Batch& batch, const Column* columns, const Lanes* written);

 private:
  void lookUp();
  void noteDead(std::uint32_t entity, Lanes lanes);

  const Table& table_;
  Page& page_;
  const Component* component_ = nullptr;
  std::uint32_t entity_ = 0;
  Lanes dead_ = 0;
  alignas(64) void* addresses_[kPageLanes];
};

}  // namespace tween::detail
