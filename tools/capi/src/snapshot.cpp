// Snapshots, checkpoints and hot reload.

#include "convert.hpp"

using namespace tween;
using namespace tween::capi;

struct tween_snapshot {  // NOLINT(readability-identifier-naming): the C name.
  std::vector<std::uint8_t> bytes;
};

struct tween_checkpoint {  // NOLINT(readability-identifier-naming): the C name.
  Checkpoint checkpoint;
};

tween_status tween_vm_save(const tween_vm* vm, tween_snapshot** snapshot) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(snapshot)}, [&] { return create(vm->vm.save(), snapshot); });
}

const uint8_t* tween_snapshot_bytes(const tween_snapshot* snapshot, size_t* size) {
  return listOf(snapshot != nullptr ? std::span(snapshot->bytes) : std::span<const std::uint8_t>(), size);
}

void tween_snapshot_destroy(tween_snapshot* snapshot) { delete snapshot; }

tween_status tween_vm_restore(tween_vm* vm, const void* bytes, size_t size, tween_program* const* programs,
                              size_t programCount) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED_ARRAY(bytes, size), TWEEN_NEED_ARRAY(programs, programCount)}, [&] {
    SmallVector<Program> played;
    for (const tween_program* program : std::span(programs, programCount)) {
      TWEEN_TRY(refuseNull({TWEEN_NEED(program)}));
      played->push_back(program->program);
    }
    return statusOf(vm->vm.restore({static_cast<const std::uint8_t*>(bytes), size}, *played));
  });
}

tween_status tween_checkpoint_create(tween_checkpoint** checkpoint) {
  return guarded({TWEEN_NEED(checkpoint)}, [&] {
    *checkpoint = new tween_checkpoint;
    return TWEEN_OK;
  });
}

void tween_checkpoint_destroy(tween_checkpoint* checkpoint) { delete checkpoint; }

tween_status tween_vm_save_checkpoint(const tween_vm* vm, tween_checkpoint* checkpoint) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(checkpoint)},
                 [&] { return statusOf(vm->vm.save(checkpoint->checkpoint)); });
}

tween_status tween_vm_restore_checkpoint(tween_vm* vm, const tween_checkpoint* checkpoint) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(checkpoint)},
                 [&] { return statusOf(vm->vm.restore(checkpoint->checkpoint)); });
}

tween_status tween_vm_reload(tween_vm* vm, const tween_program* old, const tween_program* replacement,
                             tween_cancelled_fn cancelled, void* user) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(old), TWEEN_NEED(replacement)}, [&] {
    const Result<ReloadReport> report = vm->vm.reload(old->program, replacement->program);
    if (report && cancelled != nullptr) {
      for (const auto& [handle, reason] : report->cancelled) cancelled(handle.id, reason.message(), user);
    }
    return statusOf(report);
  });
}
