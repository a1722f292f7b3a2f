// What the host supplies to a VM: memory, curves and threads.

#include <string>

#include "convert.hpp"

using namespace tween;
using namespace tween::capi;

static_assert(TWEEN_FIELD_COLOR8 == static_cast<int>(FieldType::kColor8));

namespace {

template <class Storage, class Fields>
tween_status bindWithFlags(tween_vm& vm, const char* component, Storage storage, const Fields& fields,
                           std::uint32_t flags, Entity first = 0) {
  TWEEN_TRY(checkFlags(flags, TWEEN_BIND_LIST_CHANGES));
  return statusOf(
      vm.vm.bind(component, std::move(storage), std::span(fields), {.listChanges = flags != 0, .first = first}));
}

template <class Storage>
tween_status bindLayout(tween_vm& vm, const char* component, Storage storage, const tween_field* fields,
                        std::size_t count, std::uint32_t flags, Entity first = 0) {
  std::vector<Field> layout;
  const auto add = [&](const tween_field& field) -> tween_status {
    TWEEN_TRY(refuseNull({TWEEN_NEED(field.name)}));
    if (field.type < TWEEN_FIELD_FLOAT || field.type > TWEEN_FIELD_COLOR8) {
      return fail(TWEEN_ERROR_INVALID_ARGUMENT, "there is no field type " + std::to_string(field.type));
    }
    layout.push_back({field.name, field.offset, static_cast<FieldType>(field.type)});
    if (field.additive_output >= 0) layout.back().additiveOutput = static_cast<std::size_t>(field.additive_output);
    return TWEEN_OK;
  };
  TWEEN_TRY(readArray(fields, count, {.additive_output = -1}, add));
  return bindWithFlags(vm, component, std::move(storage), layout, flags, first);
}

void runJob(std::size_t index, void* context) {
  (*static_cast<const std::function<void(std::size_t)>*>(context))(index);
}

}  // namespace

tween_status tween_vm_bind_array(tween_vm* vm, const char* component, void* data, size_t stride, size_t count,
                                 const tween_field* fields, size_t fieldCount, uint32_t flags) {
  return tween_vm_bind_array_from(vm, component, 0, data, stride, count, fields, fieldCount, flags);
}

tween_status tween_vm_bind_array_from(tween_vm* vm, const char* component, tween_entity first, void* data,
                                      size_t stride, size_t count, const tween_field* fields, size_t fieldCount,
                                      uint32_t flags) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(component), TWEEN_NEED_ARRAY(fields, fieldCount)}, [&] {
    return bindLayout(*vm, component, StridedArray{data, stride, count}, fields, fieldCount, flags, first);
  });
}

tween_status tween_vm_rebind_array(tween_vm* vm, const char* component, void* data, size_t stride, size_t count) {
  return tween_vm_rebind_array_from(vm, component, 0, data, stride, count);
}

tween_status tween_vm_rebind_array_from(tween_vm* vm, const char* component, tween_entity first, void* data,
                                        size_t stride, size_t count) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(component)}, [&] {
    return statusOf(vm->vm.rebind(component, StridedArray{data, stride, count}, first));
  });
}

tween_status tween_vm_bind_addresses(tween_vm* vm, const char* component, tween_addresses_fn addresses, void* user,
                                     const tween_field* fields, size_t fieldCount, uint32_t flags) {
  return guarded(
      {TWEEN_NEED(vm), TWEEN_NEED(component), TWEEN_NEED(addresses), TWEEN_NEED_ARRAY(fields, fieldCount)}, [&] {
        AddressCallback callback = [addresses, user](std::span<const Entity> entities, std::span<void*> out) {
          addresses(entities.data(), out.data(), entities.size(), user);
        };
        return bindLayout(*vm, component, std::move(callback), fields, fieldCount, flags);
      });
}

tween_status tween_vm_bind_accessors(tween_vm* vm, const char* component, tween_get_fn get, tween_set_fn set,
                                     void* user, const char* const* fields, size_t fieldCount, uint32_t flags) {
  return guarded(
      {TWEEN_NEED(vm), TWEEN_NEED(component), TWEEN_NEED(get), TWEEN_NEED(set), TWEEN_NEED_ARRAY(fields, fieldCount)},
      [&] {
        std::vector<std::string_view> names;
        for (const char* field : std::span(fields, fieldCount)) {
          TWEEN_TRY(refuseNull({TWEEN_NEED(field)}));
          names.emplace_back(field);
        }
        Accessors accessors{
            [get, user](Entity entity, std::size_t field) {
              float value = 0;
              return get(entity, field, &value, user) ? std::optional(value) : std::nullopt;
            },
            [set, user](Entity entity, std::size_t field, float value) { return set(entity, field, value, user); }};
        return bindWithFlags(*vm, component, std::move(accessors), names, flags);
      });
}

tween_status tween_vm_register_ease(tween_vm* vm, const char* name, tween_ease_fn ease, void* user) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(name), TWEEN_NEED(ease)},
                 [&] { return statusOf(vm->vm.registerEase(name, easeFunction(ease, user))); });
}

tween_status tween_vm_register_interpolator(tween_vm* vm, const char* name, tween_interpolator_fn interpolator,
                                            void* user) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(name), TWEEN_NEED(interpolator)},
                 [&] { return statusOf(vm->vm.registerInterpolator(name, interpolatorFunction(interpolator, user))); });
}

const tween_entity* tween_vm_changes(const tween_vm* vm, const char* component, size_t* count) {
  return listOf(vm != nullptr && component != nullptr ? vm->vm.changes(component) : std::span<const Entity>(), count);
}

tween_status tween_vm_set_parallel_for(tween_vm* vm, tween_parallel_for_fn parallelFor, void* user) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    ParallelFor translated = [parallelFor, user](std::size_t count, const std::function<void(std::size_t)>& job) {
      parallelFor(count, runJob, const_cast<std::function<void(std::size_t)>*>(&job), user);
    };
    vm->vm.setParallelFor(parallelFor != nullptr ? std::move(translated) : nullptr);
    return TWEEN_OK;
  });
}
