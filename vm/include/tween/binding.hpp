#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "tween/value.hpp"

namespace tween {

/// How the host stores a field. Integers are rounded (halves away from zero) and saturated. The numbers are fixed.
enum class FieldType : std::uint8_t {
  kFloat,
  kDouble,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kColor8,  ///< A byte in which 0..255 stands for 0..1.
};

/// Where one field lies in the host's component.
struct Field {
  std::string_view name{};
  std::size_t offset = 0;
  FieldType type = FieldType::kFloat;
  /// For a field that the host integrates itself: the place of a float that receives the sum of the additive offsets,
  /// which then stay out of the field until they end.
  std::optional<std::size_t> additiveOutput{};
};

namespace detail {
template <class M>
constexpr FieldType fieldTypeOf() {
  static_assert(std::is_arithmetic_v<M> && !std::is_same_v<M, bool> && !std::is_const_v<M> && sizeof(M) <= 8,
                "a field is a float, a double or an integer");
  if constexpr (std::is_floating_point_v<M>) return sizeof(M) == 4 ? FieldType::kFloat : FieldType::kDouble;
  const int size = sizeof(M) == 1 ? 0 : sizeof(M) == 2 ? 1 : sizeof(M) == 4 ? 2 : 3;
  return static_cast<FieldType>(static_cast<int>(FieldType::kInt8) + 2 * size + (std::is_signed_v<M> ? 0 : 1));
}
}  // namespace detail

/// A Field of the struct T, given by a member pointer: `{"x", &Transform::x}`.
template <class T>
struct Member : Field {
  template <class M, class Base>
  Member(std::string_view field, M Base::*member) : Field{field, offsetOf<M>(member), detail::fieldTypeOf<M>(), {}} {}
  /// `{"r", &Pixel::r, FieldType::kColor8}`. `bind` refuses a type that is wider than the byte.
  template <class Base>
  Member(std::string_view field, std::uint8_t Base::*member, FieldType byteType)
      : Field{field, offsetOf<std::uint8_t>(member), ofOneByte(byteType), {}} {}
  /// With an additive output: `{"x", &Body::x, &Body::shakeX}`.
  template <class M, class Base>
  Member(std::string_view field, M Base::*member, float T::*output)
      : Field{field, offsetOf<M>(member), detail::fieldTypeOf<M>(), offsetOf<float>(output)} {}
  /// A nested member: `{"x", [](Body& b) -> auto& { return b.position.x; }}`. The function is called once, on a T that
  /// was never constructed, so it may only name a place. `bind` refuses one outside the T.
  template <class Reach>
  requires(std::is_class_v<Reach>&& std::is_invocable_v<Reach&, T&>) Member(std::string_view field, Reach reach)
      : Field{field,
              offsetBy(reach),
              detail::fieldTypeOf<std::remove_reference_t<std::invoke_result_t<Reach&, T&>>>(),
              {}} {
    static_assert(std::is_lvalue_reference_v<std::invoke_result_t<Reach&, T&>>, "return the member itself: -> auto&");
    if (offset >= sizeof(T)) type = FieldType{0xFF};
  }
  /// Anything else: `Field{"x", offsetof(Body, position[0])}`.
  Member(const Field& field) : Field(field) {}

 private:
  static FieldType ofOneByte(FieldType type) {
    const bool fits = type == FieldType::kColor8 || type == FieldType::kUint8 || type == FieldType::kInt8;
    return fits ? type : FieldType{0xFF};
  }

  template <class M>
  static std::size_t offsetOf(M T::*member) {
    return offsetBy([member](T& object) -> M& { return object.*member; });
  }

  template <class Reach>
  static std::size_t offsetBy(Reach reach) {
    // Room for a T that is never constructed: only an address is taken.
    union Room {
      Room() : bytes{} {}
      ~Room() {}  // NOLINT(modernize-use-equals-default): that would be deleted for a T with a destructor.
      unsigned char bytes[sizeof(T)];
      T object;
    } room;
    return reinterpret_cast<std::uintptr_t>(&reach(room.object)) - reinterpret_cast<std::uintptr_t>(&room);
  }
};

/// Entity `first + i` is at `data + i * stride`, for each i below `count`; an entity in no array is dead. The host owns
/// the memory, and calls Vm::rebind when it moves.
struct StridedArray {
  void* data = nullptr;
  std::size_t stride = 0;
  std::size_t count = 0;
};

/// Fills in each entity's address, or null if it is dead. The VM forgets an address when the call that asked for it
/// returns or a callback runs. With a parallel-for, several threads call it at once. It must not call the Vm.
using AddressCallback = std::function<void(std::span<const Entity> entities, std::span<void*> addresses)>;

/// For a component that has no address. `field` is an index into the names given to Vm::bind. Both are called on the
/// thread that called the Vm, and must not call it.
struct Accessors {
  /// Nothing if the entity is dead.
  std::function<std::optional<float>(Entity entity, std::size_t field)> get;
  /// False if the entity is dead.
  std::function<bool(Entity entity, std::size_t field, float value)> set;
};

struct BindOptions {
  /// Keep the list that Vm::changes returns.
  bool listChanges = false;
  /// For an array: the entity of its first item. A component has an array for each `first` that it was bound with.
  Entity first = 0;
};

}  // namespace tween
