/* The C API of tween, in C99. It mirrors the C++ API, whose headers say more about what each call does.
 *
 * Errors     A call that can fail returns a status, and tween_last_error says why. A failed call changes nothing, its
 *            output parameters included. Nothing is thrown.
 * Ownership  What a call makes through a `T**` is the caller's, to give to the matching _destroy, which accepts null.
 *            Everything `const` is borrowed. Strings are UTF-8, and those passed in are only read during the call.
 * Structs    Each begins with `struct_size`, so that later versions can add members: start from its _INIT macro. In an
 *            array, the first one's `struct_size` is the stride. Null options mean the defaults.
 * Threads    Programs, timelines and eases are immutable, and any thread may use them. One thread at a time may use a
 *            tween_vm.
 * Time       Seconds, rounded to the nearest flick (1/705,600,000 s). The length of something endless is infinity.
 */
#ifndef TWEEN_TWEEN_H
#define TWEEN_TWEEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors */

typedef int32_t tween_status;
enum {
  TWEEN_OK = 0,
  TWEEN_ERROR_INVALID_ARGUMENT = 1, /* A null pointer, a NaN, a negative dt, a missing or ill-typed argument. */
  TWEEN_ERROR_INVALID_DATA = 2,     /* Damaged bytecode, or a snapshot that is damaged or of other bytecode. */
  TWEEN_ERROR_NEWER_VERSION = 3,    /* Bytecode, a snapshot or a struct member from a later version. */
  TWEEN_ERROR_NOT_FOUND = 4,        /* No timeline, parameter, label, ease or clock of that name. */
  TWEEN_ERROR_UNBOUND = 5,          /* The timeline needs a field, ease or property that the host has not supplied. */
  TWEEN_ERROR_STALE_HANDLE = 6,     /* The playback is gone, or belongs to another VM. */
  TWEEN_ERROR_DEAD_ENTITY = 7,      /* The entity is dead, or beyond its array. */
  TWEEN_ERROR_NOT_ALLOWED = 8,      /* A tick in a callback, finishing an endless playback. */
  TWEEN_ERROR_LIMIT = 9,            /* A documented limit was reached. */
  TWEEN_ERROR_COMPILE = 100,        /* The source has errors. The message shows them all. */
  TWEEN_ERROR_NO_COMPILER = 101,    /* This library was built without the compiler. */
  /* After these two, a VM that was in use is only fit to be destroyed. */
  TWEEN_ERROR_OUT_OF_MEMORY = 102,
  TWEEN_ERROR_EXCEPTION = 103 /* A callback written in C++ threw. */
};

/* The message of this thread's latest failure. It lasts until the next. */
const char* tween_last_error(void);
/* "0.1.0". */
const char* tween_version(void);

/* ---- Programs and timelines */

typedef struct tween_program tween_program;
typedef struct tween_timeline tween_timeline; /* Lasts as long as its program, and so do its names. */

typedef struct tween_diagnostic {
  size_t struct_size;
  const char* file;
  uint32_t line;
  uint32_t column;
  const char* message;
  const char* rendered; /* As tweenc prints it: with the line, a caret and the fix. */
  bool is_error;        /* Else a warning. */
  uint8_t reserved[7];
} tween_diagnostic;

typedef struct tween_compile_options {
  size_t struct_size;
  const char* path; /* Names the text in diagnostics, and imports are found relative to it. */
  void (*on_diagnostic)(const tween_diagnostic* diagnostic, void* user);
  void* user;
} tween_compile_options;
#define TWEEN_COMPILE_OPTIONS_INIT \
  { sizeof(tween_compile_options), NULL, NULL, NULL }

tween_status tween_compile(const char* source, size_t size, const tween_compile_options* options,
                           tween_program** program);
tween_status tween_compile_file(const char* path, const tween_compile_options* options, tween_program** program);
/* Copies and verifies a .twb. */
tween_status tween_program_load(const void* bytes, size_t size, tween_program** program);
/* Its playbacks go on: a VM keeps what it needs. */
void tween_program_destroy(tween_program* program);

const uint8_t* tween_program_bytes(const tween_program* program, size_t* size);
tween_status tween_program_timeline(const tween_program* program, const char* name, const tween_timeline** timeline);
/* The timeline of that name, else the first whose name contains `part`, ignoring the case of letters. */
tween_status tween_program_find_timeline(const tween_program* program, const char* part,
                                         const tween_timeline** timeline);
size_t tween_program_timeline_count(const tween_program* program);
/* Null past the last. */
const tween_timeline* tween_program_timeline_at(const tween_program* program, size_t index);

const char* tween_timeline_name(const tween_timeline* timeline);
/* Over all cycles. */
double tween_timeline_length(const tween_timeline* timeline);

typedef struct tween_field_info {
  size_t struct_size;
  const char* component; /* "Transform". */
  const char* field;     /* "x". */
  const char* entity;    /* The entity parameter, or "" for the entity played on. */
  double default_value;
} tween_field_info;
#define TWEEN_FIELD_INFO_INIT \
  { sizeof(tween_field_info), NULL, NULL, NULL, 0 }

/* The fields that a program declares. */
size_t tween_program_field_count(const tween_program* program);
tween_status tween_program_field_at(const tween_program* program, size_t index, tween_field_info* info);
/* The fields that a timeline drives, in the order that tween_sample uses. */
size_t tween_timeline_field_count(const tween_timeline* timeline);
tween_status tween_timeline_field_at(const tween_timeline* timeline, size_t index, tween_field_info* info);

/* ---- Eases and arguments */

typedef struct tween_ease tween_ease;

/* One that takes no arguments, as the language spells it: "quadOut", "cssEaseIn". */
tween_status tween_ease_named(const char* name, tween_ease** ease);
tween_status tween_ease_bezier(float x1, float y1, float x2, float y2, tween_ease** ease);
/* A null ease is linear. */
float tween_ease_at(const tween_ease* ease, float t);
void tween_ease_destroy(tween_ease* ease);

/* The host's side of `extern ease` and `extern property`. Both must be pure. `weight` is already eased. */
typedef float (*tween_ease_fn)(float t, void* user);
typedef void (*tween_interpolator_fn)(const float* from, const float* to, size_t count, float weight, float* out,
                                      void* user);

/* The host's own id for something that is animated. */
typedef uint64_t tween_entity;

enum {
  TWEEN_ARGUMENT_FLOAT = 1, /* Also for all parts of a vector, and seconds for a time. */
  TWEEN_ARGUMENT_VEC2 = 2,
  TWEEN_ARGUMENT_VEC3 = 3, /* Also an opaque colour. */
  TWEEN_ARGUMENT_VEC4 = 4, /* Also a colour or a quat. */
  TWEEN_ARGUMENT_ENTITY = 5,
  TWEEN_ARGUMENT_EASE = 6
};

typedef struct tween_argument {
  size_t struct_size;
  const char* name; /* Null: by position. */
  int32_t type;
  float numbers[4];
  const tween_ease* ease;
  tween_entity entity;
} tween_argument;

/* tween_argument arguments[] = {TWEEN_VEC2("target", 300, 0), TWEEN_ENTITY("enemy", 7)}; */
/* clang-format off */
#define TWEEN_FLOAT(name, x) {sizeof(tween_argument), name, TWEEN_ARGUMENT_FLOAT, {x, 0, 0, 0}, NULL, 0}
#define TWEEN_VEC2(name, x, y) {sizeof(tween_argument), name, TWEEN_ARGUMENT_VEC2, {x, y, 0, 0}, NULL, 0}
#define TWEEN_VEC3(name, x, y, z) {sizeof(tween_argument), name, TWEEN_ARGUMENT_VEC3, {x, y, z, 0}, NULL, 0}
#define TWEEN_VEC4(name, x, y, z, w) {sizeof(tween_argument), name, TWEEN_ARGUMENT_VEC4, {x, y, z, w}, NULL, 0}
#define TWEEN_ENTITY(name, entity) {sizeof(tween_argument), name, TWEEN_ARGUMENT_ENTITY, {0, 0, 0, 0}, NULL, entity}
#define TWEEN_EASE(name, ease) {sizeof(tween_argument), name, TWEEN_ARGUMENT_EASE, {0, 0, 0, 0}, ease, 0}
/* clang-format on */

/* ---- The VM */

typedef struct tween_vm tween_vm;

typedef struct tween_vm_options {
  size_t struct_size;
  uint64_t max_events_per_tick; /* A tick delivers this many events, the earliest, and counts the rest. */
  int64_t handle_seed;          /* 0 to 2^32 - 1, for handles that are the same from run to run; -1 for none. */
  uint64_t seed;                /* For `random`, in the plays that give no seed of their own. */
} tween_vm_options;
#define TWEEN_VM_OPTIONS_INIT \
  { sizeof(tween_vm_options), 1048576, -1, 0 }

tween_status tween_vm_create(const tween_vm_options* options, tween_vm** vm);
/* Not from one of its own callbacks. */
void tween_vm_destroy(tween_vm* vm);

/* ---- Binding. Names and layouts are copied. Binding a component again replaces its binding. */

/* Integers are rounded and saturated. In a COLOR8, 0..255 stands for 0..1. */
enum {
  TWEEN_FIELD_FLOAT,
  TWEEN_FIELD_DOUBLE,
  TWEEN_FIELD_INT8,
  TWEEN_FIELD_UINT8,
  TWEEN_FIELD_INT16,
  TWEEN_FIELD_UINT16,
  TWEEN_FIELD_INT32,
  TWEEN_FIELD_UINT32,
  TWEEN_FIELD_INT64,
  TWEEN_FIELD_UINT64,
  TWEEN_FIELD_COLOR8
};

typedef struct tween_field {
  size_t struct_size;
  const char* name;
  int32_t type;
  size_t offset;
  /* The offset of a float that receives the sum of the additive offsets, which then stay out of the field; or -1. */
  ptrdiff_t additive_output;
} tween_field;
/* TWEEN_FIELD_AT("x", offsetof(Body, position[0]), TWEEN_FIELD_FLOAT). */
#define TWEEN_FIELD_AT(name, offset, type) \
  { sizeof(tween_field), name, type, offset, -1 }
/* For a member that has the field's name: TWEEN_FIELD(Transform, x, TWEEN_FIELD_FLOAT). */
#define TWEEN_FIELD(Struct, member, type) TWEEN_FIELD_AT(#member, offsetof(Struct, member), type)

/* A flag: keep the list that tween_vm_changes returns. */
enum { TWEEN_BIND_LIST_CHANGES = 1 };

/* Entity e is at data + e * stride, and is dead if e >= count. Call tween_vm_rebind_array when the memory moves. */
tween_status tween_vm_bind_array(tween_vm* vm, const char* component, void* data, size_t stride, size_t count,
                                 const tween_field* fields, size_t field_count, uint32_t flags);
tween_status tween_vm_rebind_array(tween_vm* vm, const char* component, void* data, size_t stride, size_t count);
/* The same for an array whose items are the entities from `first` on. A component has one for each `first`. */
tween_status tween_vm_bind_array_from(tween_vm* vm, const char* component, tween_entity first, void* data,
                                      size_t stride, size_t count, const tween_field* fields, size_t field_count,
                                      uint32_t flags);
tween_status tween_vm_rebind_array_from(tween_vm* vm, const char* component, tween_entity first, void* data,
                                        size_t stride, size_t count);

/* Fills in each entity's address, or null if it is dead. It must not call the VM. */
typedef void (*tween_addresses_fn)(const tween_entity* entities, void** addresses, size_t count, void* user);
tween_status tween_vm_bind_addresses(tween_vm* vm, const char* component, tween_addresses_fn addresses, void* user,
                                     const tween_field* fields, size_t field_count, uint32_t flags);

/* `field` is an index into the names that were bound. They return false if the entity is dead, and must not call the
 * VM. */
typedef bool (*tween_get_fn)(tween_entity entity, size_t field, float* value, void* user);
typedef bool (*tween_set_fn)(tween_entity entity, size_t field, float value, void* user);
tween_status tween_vm_bind_accessors(tween_vm* vm, const char* component, tween_get_fn get, tween_set_fn set,
                                     void* user, const char* const* fields, size_t field_count, uint32_t flags);

tween_status tween_vm_register_ease(tween_vm* vm, const char* name, tween_ease_fn ease, void* user);
tween_status tween_vm_register_interpolator(tween_vm* vm, const char* name, tween_interpolator_fn interpolator,
                                            void* user);

/* The entities whose component the last tick, or a call since the tick before it, wrote: sorted, each once. The list
 * lasts until the next tick. */
const tween_entity* tween_vm_changes(const tween_vm* vm, const char* component, size_t* count);

/* ---- Playing */

typedef uint64_t tween_handle; /* Names a playback, and may outlive it. Zero is none. */
typedef uint32_t tween_clock;  /* Zero is the VM's own. */

typedef uint64_t tween_tag; /* Names a group of playbacks: any number below 2^63. Zero is none. */

#define TWEEN_FOREVER INT64_MAX
#define TWEEN_NO_ENTITY UINT64_MAX /* That of a timer. */

/* The tag for a name, as in C++ and in scenes. */
tween_tag tween_tag_of(const char* name);

/* Flags. Without one of the first two, the timeline decides whether every second cycle is mirrored. */
enum {
  TWEEN_PLAY_PING_PONG = 1,
  TWEEN_PLAY_NO_PING_PONG = 2,
  TWEEN_PLAY_PRIME = 4,      /* Each field shows its first `from` until its turn comes. */
  TWEEN_PLAY_SYNC = 8,       /* Begin at the phase of the playback that this one displaces. */
  TWEEN_PLAY_KEEP = 16,      /* Stay after the end, until tween_vm_release. */
  TWEEN_PLAY_TAKE_OVER = 32, /* Older playbacks stop writing each field that this one reaches. */
  TWEEN_PLAY_RESTART = 64,   /* A fade to the timeline that is already current begins it again. */
  TWEEN_PLAY_QUEUE = 128,    /* Wait until all before it on its channel have ended. */
  TWEEN_PLAY_CUT = 256,      /* Displace at once, even if the channel has a fade. */
  TWEEN_PLAY_WEIGHT = 512,   /* Play it as an overlay, at `weight`. */
  TWEEN_PLAY_SEED = 1024,    /* Draw from `seed`, not from the VM's. */
  TWEEN_PLAY_PARTIAL = 2048  /* Leave out the entity arguments that are dead, such as TWEEN_NO_ENTITY. */
};

typedef struct tween_play_options {
  size_t struct_size;
  const tween_argument* arguments;
  size_t argument_count;
  double speed;
  double delay;
  double length; /* Play at the speed that gives this length; -1 for the timeline's own. */
  double fade;   /* Crossfade from what is on the channel over this time. */
  int64_t times; /* The total of cycles, or TWEEN_FOREVER; 0 for the timeline's own. */
  uint32_t flags;
  tween_clock clock;
  double weight;
  uint64_t seed;
  uint32_t index; /* The language's `index` and `count`, for tween_vm_play. */
  uint32_t count; /* 0 stands for 1. */
  tween_tag tag;
} tween_play_options;
#define TWEEN_PLAY_OPTIONS_INIT \
  { sizeof(tween_play_options), NULL, 0, 1, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0 }

/* `handle` may be null. */
tween_status tween_vm_play(tween_vm* vm, const tween_timeline* timeline, tween_entity entity,
                           const tween_play_options* options, tween_handle* handle);
/* Plays on all the entities or on none; the k-th starts k * stagger later. `handles` is null or as long as they. */
tween_status tween_vm_play_many(tween_vm* vm, const tween_timeline* timeline, const tween_entity* entities,
                                size_t count, double stagger, const tween_play_options* options, tween_handle* handles);

typedef struct tween_reserve_options {
  size_t struct_size;
  size_t fades;     /* Crossfades into or out of this timeline that may be under way at once. */
  ptrdiff_t events; /* Events, and ends, that one tick may list; -1 for one a playback. */
  uint64_t flags;   /* TWEEN_PLAY_WEIGHT, for plays that will have it. */
} tween_reserve_options;
#define TWEEN_RESERVE_OPTIONS_INIT \
  { sizeof(tween_reserve_options), 0, -1, 0 }

/* Sets aside room for `count` playbacks at once. Within it, playing and ticking allocate nothing, but for a call with
 * more than 16 arguments or 64 handles. Bind and set the callbacks first. */
tween_status tween_vm_reserve(tween_vm* vm, const tween_timeline* timeline, size_t count,
                              const tween_reserve_options* options);

typedef struct tween_tick_report {
  size_t struct_size;
  uint64_t dropped_events; /* Those past max_events_per_tick. */
  uint64_t cut_chains;     /* Plays refused because 65,536 playbacks had each started the next from a callback. */
} tween_tick_report;
#define TWEEN_TICK_REPORT_INIT \
  { sizeof(tween_tick_report), 0, 0 }

/* Moves time on, writes the fields, and delivers events and ends. Meanwhile no other thread may touch a field that a
 * running playback drives, even between its tweens. `report` may be null. */
tween_status tween_vm_tick(tween_vm* vm, double dt, tween_tick_report* report);
/* The same tick, for a language that cannot be called back. Each call of the second goes on to the next moment that
 * lists events or ends, and sets `stopped`; the host is then as if in a callback for those. It clears it when the tick
 * is over. */
tween_status tween_vm_begin_tick(tween_vm* vm, double dt);
tween_status tween_vm_continue_tick(tween_vm* vm, bool* stopped);
/* The sum of the ticks; in a callback, the event's moment. */
double tween_vm_now(const tween_vm* vm);

/* The host's job system: calls job(i, context) once for each i below `count`, on any threads, and returns when all are
 * done. Null goes back to one thread. */
typedef void (*tween_job_fn)(size_t index, void* context);
typedef void (*tween_parallel_for_fn)(size_t count, tween_job_fn job, void* context, void* user);
tween_status tween_vm_set_parallel_for(tween_vm* vm, tween_parallel_for_fn parallel_for, void* user);

/* ---- Control */

tween_status tween_vm_pause(tween_vm* vm, tween_handle handle);
tween_status tween_vm_resume(tween_vm* vm, tween_handle handle);
tween_status tween_vm_cancel(tween_vm* vm, tween_handle handle);
tween_status tween_vm_finish(tween_vm* vm, tween_handle handle);
tween_status tween_vm_release(tween_vm* vm, tween_handle handle);
tween_status tween_vm_set_speed(tween_vm* vm, tween_handle handle, double speed);
tween_status tween_vm_seek(tween_vm* vm, tween_handle handle, double time);
tween_status tween_vm_seek_label(tween_vm* vm, tween_handle handle, const char* label);
tween_status tween_vm_set_times(tween_vm* vm, tween_handle handle, int64_t times);
/* The argument must have a name. */
tween_status tween_vm_set_argument(tween_vm* vm, tween_handle handle, const tween_argument* argument);
/* Moves the weight of its overlays linearly, in `over` seconds. */
tween_status tween_vm_set_weight(tween_vm* vm, tween_handle handle, double weight, double over);

/* The same for every playback that was played on an entity. `changed` may be null. */
tween_status tween_vm_pause_all(tween_vm* vm, tween_entity entity, size_t* changed);
tween_status tween_vm_resume_all(tween_vm* vm, tween_entity entity, size_t* changed);
tween_status tween_vm_cancel_all(tween_vm* vm, tween_entity entity, size_t* changed);
tween_status tween_vm_finish_all(tween_vm* vm, tween_entity entity, size_t* changed);
/* And for every playback with a tag. */
tween_status tween_vm_pause_tag(tween_vm* vm, tween_tag tag, size_t* changed);
tween_status tween_vm_resume_tag(tween_vm* vm, tween_tag tag, size_t* changed);
tween_status tween_vm_cancel_tag(tween_vm* vm, tween_tag tag, size_t* changed);
tween_status tween_vm_finish_tag(tween_vm* vm, tween_tag tag, size_t* changed);
/* Says that an entity has died: its playbacks end as cancelled without touching it again. */
tween_status tween_vm_remove(tween_vm* vm, tween_entity entity);
/* In a callback, brings an entity other than the event's up to the event's moment. */
tween_status tween_vm_settle(tween_vm* vm, tween_entity entity);

/* A clock runs at its rate times its parent's, and lasts as long as the VM. */
tween_status tween_vm_add_clock(tween_vm* vm, tween_clock parent, tween_clock* clock);
tween_status tween_vm_set_rate(tween_vm* vm, tween_clock clock, double rate);
tween_status tween_vm_rate(const tween_vm* vm, tween_clock clock, double* rate);

/* ---- Queries */

enum { TWEEN_STATE_WAITING, TWEEN_STATE_PLAYING, TWEEN_STATE_PAUSED, TWEEN_STATE_FINISHED, TWEEN_STATE_CANCELLED };

typedef struct tween_playback_info {
  size_t struct_size;
  const char* timeline;
  tween_entity entity;
  int32_t state;
  int32_t direction; /* -1 while the body runs backwards, else 1. */
  double elapsed;    /* Timeline time, over all cycles. */
  double length;
  double progress; /* 0..1: of the whole, or of the cycle if endless. */
  double speed;
  double ends_at; /* When it will complete if nothing changes, on tween_vm_now's scale. */
  int64_t cycle;
  int64_t step; /* The index of the current top-level group. */
  double weight;
  tween_tag tag;
} tween_playback_info;
#define TWEEN_PLAYBACK_INFO_INIT \
  { sizeof(tween_playback_info), NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

tween_status tween_vm_info(const tween_vm* vm, tween_handle handle, tween_playback_info* info);
bool tween_vm_is_animating(const tween_vm* vm, tween_entity entity);
bool tween_vm_is_tag_animating(const tween_vm* vm, tween_tag tag);
/* Whether a side of a crossfade names the entity. That may still write and track after its end. */
bool tween_vm_is_fading(const tween_vm* vm, tween_entity entity);
/* Fills `handles` with the first `capacity` playbacks that are waiting, playing or paused, oldest first, and gives how
 * many there are in all. Unless they are null, `entity` and `tag` point to what the playbacks must have. */
tween_status tween_vm_handles(const tween_vm* vm, const tween_entity* entity, const tween_tag* tag,
                              tween_handle* handles, size_t capacity, size_t* total);
size_t tween_vm_playback_count(const tween_vm* vm);
/* Whether ticks have nothing left to do. */
bool tween_vm_is_idle(const tween_vm* vm);

/* ---- Events and ends: in time order, and at one moment the older playback first */

/* Flags: the playhead passed it going backwards; tween_vm_finish jumped over it. */
enum { TWEEN_EVENT_BACKWARDS = 1, TWEEN_EVENT_SKIPPED = 2 };

typedef struct tween_event {
  size_t struct_size;
  const char* name; /* Lasts until the next tick, and for as long as the host keeps the program. */
  tween_entity entity;
  tween_handle handle;
  double time; /* The moment at which it fell due. */
  uint64_t id; /* The same when a restored snapshot is replayed, and different for every other event. */
  float values[4];
  uint32_t value_count;
  uint32_t flags;
  tween_tag tag;
} tween_event;
#define TWEEN_EVENT_INIT \
  { sizeof(tween_event), NULL, 0, 0, 0, 0, {0, 0, 0, 0}, 0, 0, 0 }

typedef struct tween_end {
  size_t struct_size;
  tween_handle handle;
  tween_entity entity;
  int32_t state; /* TWEEN_STATE_FINISHED or TWEEN_STATE_CANCELLED. */
  double time;
  tween_tag tag;
} tween_end;
#define TWEEN_END_INIT \
  { sizeof(tween_end), 0, 0, 0, 0, 0 }

/* A callback may call anything but tick, save, restore, reload and destroy, and what it does takes effect at its
 * event's moment. It must return: no longjmp. Null goes back to the lists. */
typedef void (*tween_event_fn)(const tween_event* event, void* user);
typedef void (*tween_end_fn)(const tween_end* end, void* user);
tween_status tween_vm_on_event(tween_vm* vm, tween_event_fn callback, void* user);
tween_status tween_vm_on_end(tween_vm* vm, tween_end_fn callback, void* user);

/* A playback's own callbacks run in the order given, before those above. The first runs only if it finishes. `release`,
 * unless it is null or the call fails, is given `user` once the callback can no longer run. */
typedef void (*tween_fn)(void* user);
tween_status tween_vm_on_playback_finish(tween_vm* vm, tween_handle handle, tween_fn callback, void* user,
                                         tween_fn release);
tween_status tween_vm_on_playback_end(tween_vm* vm, tween_handle handle, tween_end_fn callback, void* user,
                                      tween_fn release);
tween_status tween_vm_on_playback_event(tween_vm* vm, tween_handle handle, tween_event_fn callback, void* user,
                                        tween_fn release);
/* Runs once, after the end of the last playback with the tag; if there is none, in the next tick. */
tween_status tween_vm_on_tag_end(tween_vm* vm, tween_tag tag, tween_fn callback, void* user, tween_fn release);
/* A timer: a playback that moves nothing, and calls back when it finishes. `callback` and `handle` may be null. */
tween_status tween_vm_after(tween_vm* vm, double length, tween_fn callback, void* user, tween_fn release,
                            const tween_play_options* options, tween_handle* handle);

/* Those of the last tick that the VM's own callbacks did not take. */
size_t tween_vm_event_count(const tween_vm* vm);
tween_status tween_vm_event_at(const tween_vm* vm, size_t index, tween_event* event);
size_t tween_vm_end_count(const tween_vm* vm);
tween_status tween_vm_end_at(const tween_vm* vm, size_t index, tween_end* end);

/* ---- Snapshots, checkpoints and hot reload */

typedef struct tween_snapshot tween_snapshot;

/* Time, clocks and playbacks, as portable bytes. The host's memory, bindings and callbacks are not in it. */
tween_status tween_vm_save(const tween_vm* vm, tween_snapshot** snapshot);
const uint8_t* tween_snapshot_bytes(const tween_snapshot* snapshot, size_t* size);
void tween_snapshot_destroy(tween_snapshot* snapshot);
/* `programs` holds those that the snapshot plays, which must have the same bytes as then. They are not changed. */
tween_status tween_vm_restore(tween_vm* vm, const void* bytes, size_t size, tween_program* const* programs,
                              size_t program_count);

/* The same state as a plain copy, which is quick enough for every frame. Only the VM that last saved into a checkpoint
 * can restore it, any number of times. It keeps the programs that it plays alive, reuses its memory when it is saved
 * into again, and may outlive the VM. */
typedef struct tween_checkpoint tween_checkpoint;

/* An empty one, which cannot be restored. */
tween_status tween_checkpoint_create(tween_checkpoint** checkpoint);
void tween_checkpoint_destroy(tween_checkpoint* checkpoint);
tween_status tween_vm_save_checkpoint(const tween_vm* vm, tween_checkpoint* checkpoint);
tween_status tween_vm_restore_checkpoint(tween_vm* vm, const tween_checkpoint* checkpoint);

/* Moves the playbacks of `old` to the timelines of the same names in `replacement`, each at its time. `cancelled`, if
 * not null, hears of each whose timeline is gone or no longer fits, or that a later one on its channel displaces. */
typedef void (*tween_cancelled_fn)(tween_handle handle, const char* reason, void* user);
tween_status tween_vm_reload(tween_vm* vm, const tween_program* old, const tween_program* replacement,
                             tween_cancelled_fn cancelled, void* user);

/* ---- Immediate mode: no entities and no VM. Pure, safe from any thread, and with the VM's bits. */

/* Give one of the two functions. */
typedef struct tween_extern {
  size_t struct_size;
  const char* name;
  tween_ease_fn ease;
  tween_interpolator_fn interpolator;
  void* user;
} tween_extern;
#define TWEEN_EXTERN_INIT \
  { sizeof(tween_extern), NULL, NULL, NULL, NULL }

typedef struct tween_sample_options {
  size_t struct_size;
  const tween_argument* arguments;
  size_t argument_count;
  const tween_extern* externs;
  size_t extern_count;
  uint32_t flags; /* TWEEN_PLAY_PING_PONG, TWEEN_PLAY_NO_PING_PONG, TWEEN_PLAY_PRIME, TWEEN_PLAY_WEIGHT. */
  int64_t times;  /* These are as in tween_play_options, but the seed needs no flag. */
  double weight;
  uint64_t seed;
  uint32_t index;
  uint32_t count;
} tween_sample_options;
#define TWEEN_SAMPLE_OPTIONS_INIT \
  { sizeof(tween_sample_options), NULL, 0, NULL, 0, 0, 0, 1, 0, 0, 1 }

typedef struct tween_sample_info {
  size_t struct_size;
  bool started;
  bool complete;
  double progress;
  int64_t cycle;
  int64_t step;
} tween_sample_info;
#define TWEEN_SAMPLE_INFO_INIT \
  { sizeof(tween_sample_info), false, false, 0, 0, 0 }

/* Fills `values` with the timeline's `count` fields at `time`, given what they held before it began. `first` may be
 * `values`, or null for the fields' defaults. `info` may be null. */
tween_status tween_sample(const tween_timeline* timeline, double time, const float* first, float* values, size_t count,
                          const tween_sample_options* options, tween_sample_info* info);

/* Fills `events` with the first `capacity` of those that the playhead passes on its way from `from` (left out) to `to`
 * (included), and gives how many there are in all. Begin from any negative time to get those at 0. */
tween_status tween_events_between(const tween_timeline* timeline, double from, double to, tween_event* events,
                                  size_t capacity, const tween_sample_options* options, uint64_t* total);

#ifdef __cplusplus
}
#endif

#endif
