-- tween for LuaJIT and LÖVE, over the C API. docs/embedding.md describes it.
--
-- It loads the shared library from the path in the environment variable TWEEN_LIBRARY, or else as `tween` from where
-- the system looks for libraries.

local ffi = require("ffi")

-- The part of <tween/tween.h> that is used here. Each struct carries its size, so later libraries accept these too.
ffi.cdef([[
typedef struct tween_program tween_program;
typedef struct tween_timeline tween_timeline;
typedef struct tween_ease tween_ease;
typedef struct tween_vm tween_vm;
typedef struct { size_t struct_size; const char* path; } tween_compile_options;
typedef struct { size_t struct_size; const char *component, *field, *entity; double default_value; } tween_field_info;
typedef struct {
  size_t struct_size; const char* name; int32_t type; float numbers[4]; const tween_ease* ease; uint64_t entity;
} tween_argument;
typedef struct {
  size_t struct_size; uint64_t max_events_per_tick; int64_t handle_seed; uint64_t seed;
} tween_vm_options;
typedef struct { size_t struct_size; const char* name; int32_t type; size_t offset; } tween_field;
typedef struct {
  size_t struct_size; const tween_argument* arguments; size_t argument_count;
  double speed, delay, length, fade; int64_t times; uint32_t flags, clock;
  double weight; uint64_t seed; uint32_t index, count;
} tween_play_options;
typedef struct {
  size_t struct_size; const char* timeline; uint64_t entity; int32_t state, direction; double elapsed, length, progress;
} tween_playback_info;
typedef struct {
  size_t struct_size; const char* name; uint64_t entity, handle; double time; uint64_t id; float values[4];
  uint32_t value_count, flags;
} tween_event;
typedef struct { size_t struct_size; uint64_t handle, entity; int32_t state; } tween_end;
typedef bool (*tween_get_fn)(uint64_t, size_t, float*, void*);
typedef bool (*tween_set_fn)(uint64_t, size_t, float, void*);
typedef void (*tween_event_fn)(const tween_event*, void*);
typedef void (*tween_end_fn)(const tween_end*, void*);

const char* tween_last_error(void);
int32_t tween_compile(const char*, size_t, const tween_compile_options*, tween_program**);
int32_t tween_program_load(const void*, size_t, tween_program**);
void tween_program_destroy(tween_program*);
size_t tween_program_timeline_count(const tween_program*);
const tween_timeline* tween_program_timeline_at(const tween_program*, size_t);
const char* tween_timeline_name(const tween_timeline*);
double tween_timeline_length(const tween_timeline*);
size_t tween_program_field_count(const tween_program*);
int32_t tween_program_field_at(const tween_program*, size_t, tween_field_info*);
int32_t tween_ease_named(const char*, tween_ease**);
float tween_ease_at(const tween_ease*, float);
void tween_ease_destroy(tween_ease*);
int32_t tween_vm_create(const tween_vm_options*, tween_vm**);
void tween_vm_destroy(tween_vm*);
int32_t tween_vm_bind_array(tween_vm*, const char*, void*, size_t, size_t, const tween_field*, size_t, uint32_t);
int32_t tween_vm_bind_accessors(tween_vm*, const char*, tween_get_fn, tween_set_fn, void*, const char* const*, size_t,
                                uint32_t);
int32_t tween_vm_on_event(tween_vm*, tween_event_fn, void*);
int32_t tween_vm_on_end(tween_vm*, tween_end_fn, void*);
int32_t tween_vm_play(tween_vm*, const tween_timeline*, uint64_t, const tween_play_options*, uint64_t*);
int32_t tween_vm_tick(tween_vm*, double, void*);
int32_t tween_vm_pause(tween_vm*, uint64_t);
int32_t tween_vm_resume(tween_vm*, uint64_t);
int32_t tween_vm_cancel(tween_vm*, uint64_t);
int32_t tween_vm_finish(tween_vm*, uint64_t);
int32_t tween_vm_set_speed(tween_vm*, uint64_t, double);
int32_t tween_vm_seek(tween_vm*, uint64_t, double);
int32_t tween_vm_set_weight(tween_vm*, uint64_t, double, double);
int32_t tween_vm_set_argument(tween_vm*, uint64_t, const tween_argument*);
int32_t tween_vm_info(const tween_vm*, uint64_t, tween_playback_info*);
int32_t tween_vm_cancel_all(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_remove(tween_vm*, uint64_t);
bool tween_vm_is_animating(const tween_vm*, uint64_t);
]])

---@type table<string, function>
local C = ffi.load(os.getenv("TWEEN_LIBRARY") or "tween") --[[@as any]]

-- Many calls into the VM can call back into Lua, which LuaJIT allows only from interpreted code.
jit.off(true, true)

local STALE_HANDLE = 6
local ARGUMENT_ENTITY, ARGUMENT_EASE = 5, 6
local PING_PONG, NO_PING_PONG = 1, 2
local PLAY_FLAGS = {
  prime = 4, sync = 8, takeOver = 32, restart = 64, queue = 128, cut = 256, weight = 512, seed = 1024,
}
local FOREVER = 0x7FFFFFFFFFFFFFFFLL
local STATES = { [0] = "waiting", "playing", "paused", "finished", "cancelled" }
local FIELD_TYPES = {
  float = 0, double = 1, int8 = 2, uint8 = 3, int16 = 4, uint16 = 5, int32 = 6, uint32 = 7, int64 = 8, uint64 = 9,
  color8 = 10,
}
-- Tables get ids from here up. Those below are indices of FFI arrays.
local FIRST_TABLE_ID = 2 ^ 32

---A table whose keys are the fields' names, or an index of the arrays given to `Vm:bind`.
---@alias tween.Target table|integer

---@class tween.Timeline
---@field name string
---@field length number In seconds; `math.huge` if it is endless.
---@field package pointer ffi.cdata*
---@field package program ffi.cdata* Keeps `pointer` alive.

---@class tween.PlayOptions
---@field args? table<string|integer, number|number[]|string|table|ffi.cdata*> By name or position.
---@field speed? number
---@field delay? number
---@field length? number
---@field fade? number
---@field times? number The total of cycles, or `math.huge`.
---@field pingPong? boolean
---@field prime? boolean
---@field sync? boolean
---@field takeOver? boolean
---@field restart? boolean
---@field queue? boolean
---@field cut? boolean
---@field weight? number
---@field index? integer
---@field count? integer
---@field seed? integer
---@field onComplete? fun(target: tween.Target)

---@class tween.Component
---@field names string[] The VM knows a field by its place here, so names are only ever added.
---@field defaults table<string, number>
---@field array? ffi.cdata*

---@class tween.Vm
---@field package pointer ffi.cdata*
---@field package components table<string|integer, tween.Component> By name, and by the number that accessors get.
---@field package programs table<ffi.cdata*, true> Those whose fields are bound.
---@field package ids table<table, integer>
---@field package targets table<integer, table>
---@field package playbacks table<string, tween.Playback> Keeps their targets from the garbage collector.
---@field package listeners table<string, function>
---@field package lastId integer
---@field package failure? {[1]: any} What a callback raised, until the library has returned.
local Vm = {}
Vm.__index = Vm

---@class tween.Playback
---@field package vm tween.Vm
---@field package handle ffi.cdata*
---@field package targets table<integer|string, tween.Target> The one played on, then those among the arguments.
---@field package onComplete? fun(target: tween.Target)
---@field package ending? string
local Playback = {}
Playback.__index = Playback

local tween = {}

---@return string
local function lastError() return ffi.string(C.tween_last_error()) end

---@param status integer
local function check(status)
  if status ~= 0 then error(lastError(), 3) end
end

---A zeroed struct, or array of them, with `struct_size` set.
---@param name string
---@param count? integer
---@return any
local function sized(name, count)
  if not count then return ffi.new(name, { ffi.sizeof(name) }) end
  local array = ffi.new(name .. "[?]", count) --[[@as any]]
  for i = 0, count - 1 do array[i].struct_size = ffi.sizeof(name) end
  return array
end

---Room for what a call hands back through a pointer.
---@param type string
---@return any
local function output(type) return ffi.new(type .. "[1]") end

---@param status integer
---@param out any
---@return table<string, tween.Timeline>?, string?
local function timelinesOf(status, out)
  if status ~= 0 then return nil, lastError() end
  local program, timelines = ffi.gc(out[0], C.tween_program_destroy), {}
  for i = 0, tonumber(C.tween_program_timeline_count(program)) - 1 do
    local pointer = C.tween_program_timeline_at(program, i)
    local name = ffi.string(C.tween_timeline_name(pointer))
    timelines[name] = { name = name, length = C.tween_timeline_length(pointer), pointer = pointer, program = program }
  end
  return timelines
end

---Compiles source. Gives its timelines by name, or nil and the diagnostics.
---@param source string
---@param path? string Names the text in diagnostics, and imports are found relative to it.
---@return table<string, tween.Timeline>?, string?
function tween.compile(source, path)
  local options, out = sized("tween_compile_options"), output("tween_program*")
  options.path = path
  return timelinesOf(C.tween_compile(source, #source, options, out), out)
end

---The same for the bytes of a .twb.
---@param bytes string
---@return table<string, tween.Timeline>?, string?
function tween.load(bytes)
  local out = output("tween_program*")
  return timelinesOf(C.tween_program_load(bytes, #bytes, out), out)
end

---@type table<string, ffi.cdata*>
local eases = {}

---@param name string
---@return ffi.cdata*
local function easeNamed(name)
  if not eases[name] then
    local out = output("tween_ease*")
    check(C.tween_ease_named(name, out))
    eases[name] = ffi.gc(out[0], C.tween_ease_destroy)
  end
  return eases[name]
end

---The value of a named ease: `tween.ease("quadOut", 0.5)`.
---@param name string
---@param t number
---@return number
function tween.ease(name, t) return C.tween_ease_at(easeNamed(name), t) end

-- LuaJIT has room for few callbacks, so all VMs share one set, which serves the one that is being called.
---@type tween.Vm
local current

---@param vm tween.Vm
---@param call function A function of the library that may call back.
---@param ... any
---@return integer status
local function enter(vm, call, ...)
  local outer = current
  current = vm
  local called, status = pcall(call, vm.pointer, ...)
  current = outer
  if not called then error(status, 3) end
  local failure = vm.failure
  if failure and outer ~= vm then
    vm.failure = nil
    error(failure[1], 0)
  end
  return status
end

---An error must not unwind through the library: the first is kept, and `enter` raises it.
---@param type string
---@param body function
---@return ffi.cdata*
local function callback(type, body)
  return ffi.cast(type, function(...)
    local returned, result = pcall(body, ...)
    if not returned then current.failure = current.failure or { result } end
    return returned and result or false
  end)
end

---@param number any
---@return integer
local function integer(number) return tonumber(number) --[[@as integer]] end

---@param entity ffi.cdata*
---@param field ffi.cdata*
---@param user ffi.cdata*
---@return table? target, string key, tween.Component component
local function locate(entity, field, user)
  local component = current.components[integer(ffi.cast("intptr_t", user))]
  return current.targets[integer(entity)], component.names[integer(field) + 1], component
end

local getField = callback("tween_get_fn", function(entity, field, value, user)
  local target, key, component = locate(entity, field, user)
  if target then value[0] = target[key] or component.defaults[key] end
  return target ~= nil
end)

local setField = callback("tween_set_fn", function(entity, field, value, user)
  local target, key = locate(entity, field, user)
  if target then target[key] = value end
  return target ~= nil
end)

local deliverEvent = callback("tween_event_fn", function(event)
  local listener = current.listeners[ffi.string(event.name)]
  if not listener then return end
  local id, values = integer(event.entity), {}
  for i = 1, event.value_count do values[i] = event.values[i - 1] end
  listener(current.targets[id] or id, unpack(values))
end)

local deliverEnd = callback("tween_end_fn", function(ended)
  local key = tostring(ended.handle)
  local playback = current.playbacks[key]
  current.playbacks[key] = nil
  playback.ending = STATES[ended.state]
  if playback.ending == "finished" and playback.onComplete then playback.onComplete(playback.targets[1]) end
end)

---The FFI would cut anything else to fit, without a word.
---@param name string
---@param number? number
---@param most number
---@return number?
local function whole(name, number, most)
  if number and (number < 0 or number > most or number % 1 ~= 0) then
    error(("%s is a whole number from 0 to %.0f"):format(name, most), 4)
  end
  return number
end

---@param options? {seed: integer?} The seed is for `random`.
---@return tween.Vm
function tween.new(options)
  local given, out = sized("tween_vm_options"), output("tween_vm*")
  given.max_events_per_tick, given.handle_seed = 2 ^ 20, -1
  given.seed = whole("seed", options and options.seed, 2 ^ 53) or 0
  check(C.tween_vm_create(given, out))
  local pointer = ffi.gc(out[0], C.tween_vm_destroy)
  check(C.tween_vm_on_event(pointer, deliverEvent, nil))
  check(C.tween_vm_on_end(pointer, deliverEnd, nil))
  return setmetatable({
    pointer = pointer,
    components = {},
    programs = setmetatable({}, { __mode = "k" }),
    ids = setmetatable({}, { __mode = "k" }),
    targets = setmetatable({}, { __mode = "v" }),
    playbacks = {},
    listeners = {},
    lastId = FIRST_TABLE_ID - 1,
  }, Vm)
end

---Binds to the keys of tables whatever fields of a program are not bound yet.
---@param vm tween.Vm
---@param program ffi.cdata*
local function bindTables(vm, program)
  if vm.programs[program] then return end
  local info, grown = sized("tween_field_info"), {}
  for i = 0, tonumber(C.tween_program_field_count(program)) - 1 do
    check(C.tween_program_field_at(program, i, info))
    local name, field = ffi.string(info.component), ffi.string(info.field)
    local component = vm.components[name] or { names = {}, defaults = {} }
    vm.components[name] = component
    if not component.array and not component.defaults[field] then
      table.insert(component.names, field)
      component.defaults[field] = info.default_value
      grown[name] = component
    end
  end
  for name, component in pairs(grown) do
    table.insert(vm.components, component)
    local user, names = ffi.cast("void*", #vm.components), component.names
    check(enter(vm, C.tween_vm_bind_accessors, name, getField, setField, user,
      ffi.new("const char*[?]", #names, names), #names, 0))
  end
  vm.programs[program] = true
end

---Keeps a component in an FFI array of structs instead of in tables, which is far faster for crowds. Its targets are
---then indices, from 0: `vm:bind("Transform", stars, 5000, { x = "float", y = "float" })`.
---@param component string
---@param array any
---@param count integer
---@param types table<string, string> For each member: "float", "double", "int8" to "uint64", or "color8".
function Vm:bind(component, array, count, types)
  local names = {}
  for name in pairs(types) do table.insert(names, name) end
  local fields, stride = sized("tween_field", #names), ffi.sizeof(array[0])
  for i, name in ipairs(names) do
    local field = fields[i - 1]
    field.name = name
    field.type = FIELD_TYPES[types[name]] or error("there is no field type '" .. tostring(types[name]) .. "'", 2)
    field.offset = ffi.offsetof(array[0], name) or error("the array's structs have no member '" .. name .. "'", 2)
  end
  -- Of a pointer, only the caller knows the length.
  local room = tostring(ffi.typeof(array)):find("%]>$") and ffi.sizeof(array) / stride or math.huge
  if count < 0 or count > room then error("the array does not have " .. count .. " elements", 2) end
  check(enter(self, C.tween_vm_bind_array, component, array, stride, count, fields, #names, 0))
  self.components[component] = { names = names, defaults = {}, array = array }
end

---@param vm tween.Vm
---@param target tween.Target
---@return integer
local function idOf(vm, target)
  if type(target) == "number" and target >= 0 and target < FIRST_TABLE_ID and target % 1 == 0 then return target end
  if type(target) ~= "table" then error("a target is a table or an index from 0, not " .. tostring(target), 3) end
  if not vm.ids[target] then
    vm.lastId = vm.lastId + 1
    vm.ids[target], vm.targets[vm.lastId] = vm.lastId, target
  end
  return vm.ids[target]
end

---An index of an array as the argument for an entity parameter, where a plain number would be taken for a float.
---@param index integer
---@return ffi.cdata*
function tween.entity(index) return ffi.new("uint64_t", index) end

---A list of numbers is a vector, and any other table is a target.
---@param vm tween.Vm
---@param argument any A tween_argument to fill.
---@param value any
---@param targets tween.Target[]
local function fillArgument(vm, argument, value, targets)
  local numbers = type(value) == "number" and { value } or value
  if type(value) == "string" then
    argument.type, argument.ease = ARGUMENT_EASE, easeNamed(value)
  elseif type(numbers) == "table" and type(numbers[1]) == "number" then
    if #numbers > 4 then error("an argument has at most 4 numbers, not " .. #numbers, 3) end
    argument.type = #numbers
    for i, number in ipairs(numbers) do argument.numbers[i - 1] = number end
  else
    argument.type, argument.entity = ARGUMENT_ENTITY, type(value) == "cdata" and value or idOf(vm, value)
    table.insert(targets, value)
  end
end

local OPTIONS = {
  args = true, speed = true, delay = true, length = true, fade = true, times = true, pingPong = true,
  index = true, count = true, onComplete = true,
}

---@param options tween.PlayOptions
---@return any
local function playOptions(options)
  for key in pairs(options) do
    if not (OPTIONS[key] or PLAY_FLAGS[key]) then error("there is no play option called '" .. tostring(key) .. "'", 3) end
  end
  local times = options.times
  if times and times ~= math.huge and (times < 1 or times % 1 ~= 0 or times > 2 ^ 53) then
    error("times is a whole number from 1, or math.huge", 3)
  end
  local given = sized("tween_play_options")
  given.speed, given.delay = options.speed or 1, options.delay or 0
  given.length, given.fade = options.length or -1, options.fade or 0
  given.times = times == math.huge and FOREVER or times or 0
  given.weight, given.seed = options.weight or 1, whole("seed", options.seed, 2 ^ 53) or 0
  given.index = whole("index", options.index, 2 ^ 32 - 1) or 0
  given.count = whole("count", options.count, 2 ^ 32 - 1) or 1
  given.flags = options.pingPong and PING_PONG or options.pingPong == false and NO_PING_PONG or 0
  for name, flag in pairs(PLAY_FLAGS) do
    if options[name] then given.flags = given.flags + flag end
  end
  return given
end

---@param timeline tween.Timeline
---@param target tween.Target
---@param options? tween.PlayOptions
---@return tween.Playback
function Vm:play(timeline, target, options)
  if type(timeline) ~= "table" then error("there is no such timeline: is its name misspelt?", 2) end
  options = options or {}
  local given, args, targets, keys = playOptions(options), options.args or {}, { target }, {}
  for position in ipairs(args) do keys[position] = position end
  for key in pairs(args) do
    if not keys[key] then table.insert(keys, tostring(key)) end
  end
  local arguments, handle = sized("tween_argument", #keys), output("uint64_t")
  for i, key in ipairs(keys) do
    if type(key) == "string" then arguments[i - 1].name = key end
    fillArgument(self, arguments[i - 1], args[key], targets)
  end
  given.arguments, given.argument_count = arguments, #keys

  bindTables(self, timeline.program)
  check(enter(self, C.tween_vm_play, timeline.pointer, idOf(self, target), given, handle))
  -- Fading to what is already playing gives its handle again.
  local key = tostring(handle[0])
  local playback = self.playbacks[key] or setmetatable({ vm = self, handle = handle[0], targets = targets }, Playback)
  playback.onComplete = options.onComplete or playback.onComplete
  self.playbacks[key] = playback
  return playback
end

---Moves time on. Listeners run during it, each at its event's own moment.
---@param dt number
function Vm:update(dt) check(enter(self, C.tween_vm_tick, dt, nil)) end

---Sets the listener for an event, or with nil takes it away. It gets the target and the event's numbers.
---@param event string
---@param listener? fun(target: tween.Target, ...: number)
function Vm:on(event, listener) self.listeners[event] = listener end

---Cancels all that plays on a target.
---@param target tween.Target
function Vm:cancel(target) check(enter(self, C.tween_vm_cancel_all, idOf(self, target), nil)) end

---Says that a target is gone: nothing touches or tracks it any more.
---@param target tween.Target
function Vm:remove(target) check(enter(self, C.tween_vm_remove, idOf(self, target))) end

---@param target tween.Target
---@return boolean
function Vm:isAnimating(target) return C.tween_vm_is_animating(self.pointer, idOf(self, target)) end

---@param playback tween.Playback
---@param call function
---@param ... any
---@return boolean # False if the playback has already gone.
local function control(playback, call, ...)
  local status = enter(playback.vm, call, playback.handle, ...)
  if status ~= STALE_HANDLE then check(status) end
  return status == 0
end

---@return boolean
function Playback:pause() return control(self, C.tween_vm_pause) end

---@return boolean
function Playback:resume() return control(self, C.tween_vm_resume) end

---@return boolean
function Playback:cancel() return control(self, C.tween_vm_cancel) end

---@return boolean
function Playback:finish() return control(self, C.tween_vm_finish) end

---@param speed number
---@return boolean
function Playback:setSpeed(speed) return control(self, C.tween_vm_set_speed, speed) end

---@param time number
---@return boolean
function Playback:seek(time) return control(self, C.tween_vm_seek, time) end

---@param weight number
---@param over? number
---@return boolean
function Playback:setWeight(weight, over) return control(self, C.tween_vm_set_weight, weight, over or 0) end

---Changes an argument, such as the place that a spring follows.
---@param name string
---@param value any As in the option `args`.
---@return boolean
function Playback:setArgument(name, value)
  local argument = sized("tween_argument")
  argument.name = name
  fillArgument(self.vm, argument, value, {})
  if type(value) == "table" and argument.type == ARGUMENT_ENTITY then self.targets[name] = value end
  return control(self, C.tween_vm_set_argument, argument)
end

---@return string state "waiting", "playing", "paused", "finished" or "cancelled".
---@return number? progress 0 to 1, until it has gone.
function Playback:state()
  if self.ending then return self.ending end
  local info = sized("tween_playback_info")
  check(C.tween_vm_info(self.vm.pointer, self.handle, info))
  return STATES[info.state], info.progress
end

return tween
