-- tween for LuaJIT and LÖVE, over the C API. docs/lua.md describes it.
--
-- It loads the shared library from the path in the environment variable TWEEN_LIBRARY, or else as `tween` from where
-- the system looks for libraries.
--
-- The library never calls Lua, which some platforms forbid. It plays on FFI copies of the tables' fields, and a tick
-- returns at each moment that has events.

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
  double weight; uint64_t seed; uint32_t index, count; uint64_t tag;
} tween_play_options;
typedef struct {
  size_t struct_size; const char* timeline; uint64_t entity; int32_t state, direction; double elapsed, length, progress;
} tween_playback_info;
typedef struct {
  size_t struct_size; const char* name; uint64_t entity, handle; double time; uint64_t id; float values[4];
  uint32_t value_count, flags;
} tween_event;
typedef struct { size_t struct_size; uint64_t handle, entity; int32_t state; } tween_end;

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
size_t tween_timeline_field_count(const tween_timeline*);
int32_t tween_timeline_field_at(const tween_timeline*, size_t, tween_field_info*);
const uint8_t* tween_program_bytes(const tween_program*, size_t*);
int32_t tween_ease_named(const char*, tween_ease**);
float tween_ease_at(const tween_ease*, float);
void tween_ease_destroy(tween_ease*);
int32_t tween_vm_create(const tween_vm_options*, tween_vm**);
void tween_vm_destroy(tween_vm*);
int32_t tween_vm_bind_array_from(tween_vm*, const char*, uint64_t, void*, size_t, size_t, const tween_field*, size_t,
                                 uint32_t);
int32_t tween_vm_play(tween_vm*, const tween_timeline*, uint64_t, const tween_play_options*, uint64_t*);
int32_t tween_vm_after(tween_vm*, double, void*, void*, void*, const tween_play_options*, uint64_t*);
int32_t tween_vm_begin_tick(tween_vm*, double);
int32_t tween_vm_continue_tick(tween_vm*, bool*);
size_t tween_vm_event_count(const tween_vm*);
int32_t tween_vm_event_at(const tween_vm*, size_t, tween_event*);
size_t tween_vm_end_count(const tween_vm*);
int32_t tween_vm_end_at(const tween_vm*, size_t, tween_end*);
int32_t tween_vm_reload(tween_vm*, const tween_program*, const tween_program*, void*, void*);
int32_t tween_vm_pause(tween_vm*, uint64_t);
int32_t tween_vm_resume(tween_vm*, uint64_t);
int32_t tween_vm_cancel(tween_vm*, uint64_t);
int32_t tween_vm_finish(tween_vm*, uint64_t);
int32_t tween_vm_set_speed(tween_vm*, uint64_t, double);
int32_t tween_vm_seek(tween_vm*, uint64_t, double);
int32_t tween_vm_set_weight(tween_vm*, uint64_t, double, double);
int32_t tween_vm_set_argument(tween_vm*, uint64_t, const tween_argument*);
int32_t tween_vm_info(const tween_vm*, uint64_t, tween_playback_info*);
int32_t tween_vm_pause_all(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_resume_all(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_cancel_all(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_finish_all(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_pause_tag(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_resume_tag(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_cancel_tag(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_finish_tag(tween_vm*, uint64_t, size_t*);
int32_t tween_vm_remove(tween_vm*, uint64_t);
int32_t tween_vm_settle(tween_vm*, uint64_t);
bool tween_vm_is_animating(const tween_vm*, uint64_t);
bool tween_vm_is_tag_animating(const tween_vm*, uint64_t);
bool tween_vm_is_fading(const tween_vm*, uint64_t);
uint64_t tween_tag_of(const char*);
]])

---@type table<string, function>
local C = ffi.load(os.getenv("TWEEN_LIBRARY") or "tween") --[[@as any]]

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
-- A table's id is this plus its row. Those below are indices of FFI arrays.
local FIRST_TABLE_ID = 2 ^ 32

---A table whose keys are the fields' names, or an index of the arrays given to `Vm:bind`.
---@alias tween.Target table|integer

---@class tween.Timeline
---@field name string
---@field length number In seconds; `math.huge` if it is endless.
---@field package pointer ffi.cdata*
---@field package program ffi.cdata* Keeps `pointer` alive.
---@field package fields? {component: string, key: string, entity: string}[] Those that it drives.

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
---@field tag? string
---@field onComplete? fun(target: tween.Target)

---A component in an FFI array: the game's own, or one with a row of floats for each table that is in use.
---@class tween.Component
---@field array any
---@field columns? tween.Column[] Nil for the game's own. Columns are only ever added.
---@field byKey? table<string, tween.Column>
---@field given? any What `array` held when it last agreed with the tables.

---One field of the tables that have playbacks on it.
---@class tween.Column
---@field component tween.Component
---@field key string
---@field default number
---@field offset integer In a row.
---@field tables table[]
---@field rows integer[] For each of those.
---@field places table<integer, integer> From a row to its place in those two lists.

---A table that playbacks name.
---@class tween.Entry
---@field target table
---@field row integer
---@field uses integer
---@field columns tween.Column[]

---@class tween.Hook
---@field on "finish"|"end"|"event"|"over"
---@field call function
---@field name? string For a coroutine: it is called once, for this event or else for the end.

---@class tween.Vm
---@field package pointer ffi.cdata*
---@field package components table<string, tween.Component>
---@field package columns tween.Column[]
---@field package programs table<ffi.cdata*, true> Those whose fields are bound.
---@field package entries table<table, tween.Entry>
---@field package byRow table<integer, tween.Entry>
---@field package freeRows integer[]
---@field package rows integer How many there is room for.
---@field package unused table<tween.Entry, true> Those that go once no crossfade needs them.
---@field package seen tween.Entry[] Those that the listeners under way may have written.
---@field package playbacks table<number, tween.Playback> By `keyOf`.
---@field package listeners table<string, function>
---@field package tags table<string, {count: integer, hooks: function[]}> Those with playbacks or callbacks.
---@field package emptyTags string[] For the next update to look at.
---@field package isUpdating boolean
---@field package failure? {[1]: any} What a callback raised, until the update is over.
local Vm = {}
Vm.__index = Vm

---@class tween.Playback
---@field package vm tween.Vm
---@field package handle ffi.cdata*
---@field package timeline? tween.Timeline Nil for a timer.
---@field package target? tween.Target
---@field package entries table<integer|string, tween.Entry> The tables that it names. That played on is at 1.
---@field package tag? string
---@field package hooks? tween.Hook[]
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

---@param number any
---@return integer
local function integer(number) return tonumber(number) --[[@as integer]] end

---@param status integer
---@param out any
---@return table<string, tween.Timeline>?, string?
local function timelinesOf(status, out)
  if status ~= 0 then return nil, lastError() end
  local program, timelines, size = ffi.gc(out[0], C.tween_program_destroy), {}, output("size_t")
  -- The collector cannot see what a program takes, and would let old ones pile up.
  C.tween_program_bytes(program, size)
  collectgarbage("step", math.ceil(integer(size[0]) / 32))
  for i = 0, integer(C.tween_program_timeline_count(program)) - 1 do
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
  return setmetatable({
    pointer = ffi.gc(out[0], C.tween_vm_destroy),
    components = {}, columns = {}, programs = setmetatable({}, { __mode = "k" }),
    entries = {}, byRow = {}, freeRows = {}, rows = 0, unused = {}, seen = {},
    playbacks = {}, listeners = {}, tags = {}, emptyTags = {}, isUpdating = false,
  }, Vm)
end

-- Tables and their copies

---Gives a component of tables new arrays, for more rows or more columns than these.
---@param vm tween.Vm
---@param name string
---@param rows integer
---@param width integer
local function layOut(vm, name, rows, width)
  local component = vm.components[name]
  local columns = component.columns --[[@as tween.Column[] ]]
  local fields = sized("tween_field", #columns)
  for i, column in ipairs(columns) do fields[i - 1].name, fields[i - 1].offset = column.key, 4 * column.offset end
  for _, which in ipairs({ "array", "given" }) do
    local array = ffi.new("float[?]", vm.rows * #columns) --[[@as any]]
    for row = 0, width > 0 and rows - 1 or -1 do
      ffi.copy(array + row * #columns, component[which] + row * width, 4 * width)
    end
    component[which] = array
  end
  check(C.tween_vm_bind_array_from(vm.pointer, name, FIRST_TABLE_ID, component.array, 4 * #columns, vm.rows, fields,
    #columns, 0))
end

---Makes columns for whatever fields of a program have none yet.
---@param vm tween.Vm
---@param program ffi.cdata*
local function bindTables(vm, program)
  if vm.programs[program] then return end
  local info, widths = sized("tween_field_info"), {}
  for i = 0, integer(C.tween_program_field_count(program)) - 1 do
    check(C.tween_program_field_at(program, i, info))
    local name, key = ffi.string(info.component), ffi.string(info.field)
    local component = vm.components[name] or { columns = {}, byKey = {} }
    vm.components[name] = component
    if component.columns and not component.byKey[key] then
      widths[name] = widths[name] or #component.columns
      local column = {
        component = component, key = key, default = info.default_value, offset = #component.columns,
        tables = {}, rows = {}, places = {},
      }
      component.byKey[key] = column
      table.insert(component.columns, column)
      table.insert(vm.columns, column)
    end
  end
  for name, width in pairs(widths) do layOut(vm, name, vm.rows, width) end
  vm.programs[program] = true
end

---Before an update: what the game has written goes to the copies.
---@param column tween.Column
local function pull(column)
  local component, key, default = column.component, column.key, column.default
  local array, given, width = component.array + column.offset, component.given + column.offset, #component.columns
  local tables, rows = column.tables, column.rows
  for i = 1, #rows do
    local value, at = tables[i][key], rows[i] * width
    if type(value) ~= "number" then value = default end
    array[at], given[at] = value, value
  end
end

---After it: what the VM has written goes to the tables.
---@param column tween.Column
local function push(column)
  local component, key = column.component, column.key
  local array, given, width = component.array + column.offset, component.given + column.offset, #component.columns
  local tables, rows = column.tables, column.rows
  for i = 1, #rows do
    local at = rows[i] * width
    local value = array[at]
    if value ~= given[at] then tables[i][key], given[at] = value, value end
  end
end

local rounded = output("float")

---Both ways, for one table. If both have written, the game did so later.
---@param entry tween.Entry
local function exchange(entry)
  local target = entry.target
  for _, column in ipairs(entry.columns) do
    local component, value = column.component, target[column.key]
    local array, given, at = component.array, component.given, entry.row * #component.columns + column.offset
    rounded[0] = type(value) == "number" and value or column.default
    if rounded[0] ~= given[at] then
      array[at] = rounded[0]
    elseif array[at] ~= given[at] then
      target[column.key] = array[at]
    end
    given[at] = array[at]
  end
end

---@param entry tween.Entry
---@param column tween.Column
local function subscribe(entry, column)
  if column.places[entry.row] then return end
  local place, component, value = #column.rows + 1, column.component, entry.target[column.key]
  column.tables[place], column.rows[place], column.places[entry.row] = entry.target, entry.row, place
  table.insert(entry.columns, column)
  local at = entry.row * #component.columns + column.offset
  component.array[at] = type(value) == "number" and value or column.default
  component.given[at] = component.array[at]
end

---The table's entry, which goes again unless a playback comes to use it.
---@param vm tween.Vm
---@param target table
---@return tween.Entry
local function entryOf(vm, target)
  if vm.entries[target] then return vm.entries[target] end
  if #vm.freeRows == 0 then
    local rows = vm.rows
    vm.rows = math.max(2 * rows, 64)
    for row = vm.rows - 1, rows, -1 do table.insert(vm.freeRows, row) end
    for name, component in pairs(vm.components) do
      if component.columns then layOut(vm, name, rows, #component.columns) end
    end
  end
  local entry = { target = target, row = table.remove(vm.freeRows), uses = 0, columns = {} }
  vm.entries[target], vm.byRow[entry.row], vm.unused[entry] = entry, entry, true
  return entry
end

---@param vm tween.Vm
local function dropUnused(vm)
  for entry in pairs(vm.unused) do
    local id = FIRST_TABLE_ID + entry.row
    if entry.uses > 0 then
      vm.unused[entry] = nil
    elseif not C.tween_vm_is_fading(vm.pointer, id) then
      check(C.tween_vm_remove(vm.pointer, id))
      for _, column in ipairs(entry.columns) do
        local place, last = column.places[entry.row], #column.rows
        column.places[column.rows[last]] = place
        column.tables[place], column.rows[place] = column.tables[last], column.rows[last]
        column.tables[last], column.rows[last], column.places[entry.row] = nil, nil, nil
      end
      table.insert(vm.freeRows, entry.row)
      vm.entries[entry.target], vm.byRow[entry.row], vm.unused[entry] = nil, nil, nil
    end
  end
end

---Subscribes a playback's tables to the fields that it may touch, and gives the keys that it drives their defaults.
---@param vm tween.Vm
---@param timeline tween.Timeline
---@param entries table<integer|string, tween.Entry>
local function subscribeAll(vm, timeline, entries)
  if not timeline.fields then
    local info = sized("tween_field_info")
    timeline.fields = {}
    for i = 0, integer(C.tween_timeline_field_count(timeline.pointer)) - 1 do
      check(C.tween_timeline_field_at(timeline.pointer, i, info))
      table.insert(timeline.fields, {
        component = ffi.string(info.component), key = ffi.string(info.field), entity = ffi.string(info.entity),
      })
    end
  end
  for name, entry in pairs(entries) do
    -- What is tracked is not among a timeline's fields.
    for _, column in ipairs(name ~= 1 and vm.columns or {}) do subscribe(entry, column) end
  end
  for _, field in ipairs(timeline.fields) do
    local entry, byKey = entries[field.entity == "" and 1 or field.entity], vm.components[field.component].byKey
    if entry and byKey then
      local value = entry.target[field.key]
      if value == nil then
        entry.target[field.key] = byKey[field.key].default
      elseif type(value) ~= "number" then
        error(("the target's '%s' is a %s, not a number"):format(field.key, type(value)), 3)
      end
      subscribe(entry, byKey[field.key])
    end
  end
end

---Makes a call that may read or write some tables.
---@param entries table<any, tween.Entry>
---@param call function
---@param ... any
---@return integer status
local function touching(entries, call, ...)
  for _, entry in pairs(entries) do exchange(entry) end
  local status = call(...)
  for _, entry in pairs(entries) do exchange(entry) end
  return status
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
  local old = self.components[component]
  if old and old.columns then
    check(C.tween_vm_bind_array_from(self.pointer, component, FIRST_TABLE_ID, nil, stride, 0, fields, #names, 0))
  end
  check(C.tween_vm_bind_array_from(self.pointer, component, 0, array, stride, count, fields, #names, 0))
  self.components[component] = { array = array }
end

-- Playing

---@param vm tween.Vm
---@param target tween.Target
---@return integer id, tween.Entry?
local function idOf(vm, target)
  if type(target) == "number" and target >= 0 and target < FIRST_TABLE_ID and target % 1 == 0 then return target end
  if type(target) ~= "table" then error("a target is a table or an index from 0, not " .. tostring(target), 3) end
  local entry = entryOf(vm, target)
  return FIRST_TABLE_ID + entry.row, entry
end

---An index of an array as the argument for an entity parameter, where a plain number would be taken for a float.
---@param index integer
---@return ffi.cdata*
function tween.entity(index) return ffi.new("uint64_t", index) end

---A list of numbers is a vector, and any other table is a target.
---@param vm tween.Vm
---@param argument any A tween_argument to fill.
---@param value any
---@return tween.Entry?
local function fillArgument(vm, argument, value)
  local numbers = type(value) == "number" and { value } or value
  if type(value) == "string" then
    argument.type, argument.ease = ARGUMENT_EASE, easeNamed(value)
  elseif type(numbers) == "table" and type(numbers[1]) == "number" then
    if #numbers > 4 then error("an argument has at most 4 numbers, not " .. #numbers, 3) end
    argument.type = #numbers
    for i, number in ipairs(numbers) do argument.numbers[i - 1] = number end
  elseif type(value) == "cdata" then
    argument.type, argument.entity = ARGUMENT_ENTITY, value
  else
    local id, entry = idOf(vm, value)
    argument.type, argument.entity = ARGUMENT_ENTITY, id
    return entry
  end
end

local OPTIONS = {
  args = true, speed = true, delay = true, length = true, fade = true, times = true, pingPong = true,
  index = true, count = true, tag = true, onComplete = true,
}

---@param options tween.PlayOptions
---@return any
local function playOptions(options)
  for key in pairs(options) do
    if not (OPTIONS[key] or PLAY_FLAGS[key]) then
      error("there is no play option called '" .. tostring(key) .. "'", 3)
    end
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
  if options.tag ~= nil and type(options.tag) ~= "string" then error("a tag is a string", 3) end
  given.tag = options.tag and C.tween_tag_of(options.tag) or 0
  given.flags = options.pingPong and PING_PONG or options.pingPong == false and NO_PING_PONG or 0
  for name, flag in pairs(PLAY_FLAGS) do
    if options[name] then given.flags = given.flags + flag end
  end
  return given
end

---The low half of a handle differs among all the playbacks that there are, and fits in a number.
---@param handle ffi.cdata*
---@return number
local function keyOf(handle) return integer(ffi.cast("uint32_t", handle)) end

---@param vm tween.Vm
---@param handle ffi.cdata*
---@param options tween.PlayOptions
---@param playback table Its `timeline`, `target` and `entries`.
---@return tween.Playback
local function adopt(vm, handle, options, playback)
  -- Fading to what is already playing gives its handle again.
  local known = vm.playbacks[keyOf(handle)]
  if not known then
    playback.vm, playback.handle, playback.tag = vm, handle, options.tag
    for _, entry in pairs(playback.entries) do entry.uses = entry.uses + 1 end
    if options.tag then
      local tag = vm.tags[options.tag] or { count = 0, hooks = {} }
      vm.tags[options.tag], tag.count = tag, tag.count + 1
    end
    known = setmetatable(playback, Playback)
    vm.playbacks[keyOf(handle)] = known
  end
  known.onComplete = options.onComplete or known.onComplete
  return known
end

local newHandle = output("uint64_t")

---@param timeline tween.Timeline
---@param target tween.Target
---@param options? tween.PlayOptions
---@return tween.Playback
function Vm:play(timeline, target, options)
  if type(timeline) ~= "table" then error("there is no such timeline: is its name misspelt?", 2) end
  options = options or {}
  bindTables(self, timeline.program)
  local id, entry = idOf(self, target)
  local given, args, entries, keys = playOptions(options), options.args or {}, { entry }, {}
  for position in ipairs(args) do keys[position] = position end
  for key in pairs(args) do
    if not keys[key] then table.insert(keys, tostring(key)) end
  end
  local arguments = sized("tween_argument", #keys)
  for i, key in ipairs(keys) do
    if type(key) == "string" then arguments[i - 1].name = key end
    entries[type(key) == "string" and key or -key] = fillArgument(self, arguments[i - 1], args[key])
  end
  given.arguments, given.argument_count = arguments, #keys
  subscribeAll(self, timeline, entries)
  check(touching(entries, C.tween_vm_play, self.pointer, timeline.pointer, id, given, newHandle))
  -- The options do not keep what they point to from the collector, so this does.
  local playback = { timeline = timeline, target = target, entries = entries, held = { arguments, keys } }
  return adopt(self, newHandle[0], options, playback)
end

---A timer: a playback that moves nothing, and calls back when it finishes.
---@param length number
---@param callback? fun()
---@param options? tween.PlayOptions
---@return tween.Playback
function Vm:after(length, callback, options)
  options = options or {}
  check(C.tween_vm_after(self.pointer, length, nil, nil, nil, playOptions(options), newHandle))
  local timer = adopt(self, newHandle[0], options, { entries = {} })
  return callback and timer:onFinish(callback) or timer
end

---Moves the playbacks of some timelines to those of the same names in others, each at its time. One that no longer fits
---is cancelled.
---@param old table<string, tween.Timeline> As `tween.compile` or `tween.load` gave them.
---@param new table<string, tween.Timeline>
function Vm:reload(old, new)
  local _, before = next(old)
  local _, after = next(new)
  if not before then return end
  if not after then error("the new program has no timelines", 2) end
  bindTables(self, after.program)
  for _, playback in pairs(self.playbacks) do
    local timeline = playback.timeline
    if timeline and timeline.program == before.program and new[timeline.name] then
      playback.timeline = new[timeline.name]
      subscribeAll(self, playback.timeline, playback.entries)
    end
  end
  check(touching(self.entries, C.tween_vm_reload, self.pointer, before.program, after.program, nil, nil))
end

-- Updating

---An error must not cut the update short: the first is kept, and raised when that is over.
---@param vm tween.Vm
---@param callback function
---@param ... any
local function guarded(vm, callback, ...)
  local returned, result = pcall(callback, ...)
  if not returned then vm.failure = vm.failure or { result } end
end

---Shows the listeners a table as it is now. What they write to it is taken when they are done.
---@param vm tween.Vm
---@param entry? tween.Entry
local function show(vm, entry)
  if not entry then return end
  exchange(entry)
  table.insert(vm.seen, entry)
end

---@param vm tween.Vm
---@param name string
---@param state string
local function closeTag(vm, name, state)
  local tag = vm.tags[name]
  if not tag or tag.count > 0 then return end
  vm.tags[name] = nil
  for _, hook in ipairs(tag.hooks) do guarded(vm, hook, state) end
end

local event, ended, stopped = sized("tween_event"), sized("tween_end"), output("bool")

---@param vm tween.Vm
---@param index integer
local function deliverEvent(vm, index)
  check(C.tween_vm_event_at(vm.pointer, index, event))
  local name, playback, id = ffi.string(event.name), vm.playbacks[keyOf(event.handle)], integer(event.entity)
  if not (playback.hooks or vm.listeners[name]) then return end
  local entry, values, hooks = vm.byRow[id - FIRST_TABLE_ID], {}, playback.hooks or {}
  local target = entry and entry.target or id
  for i = 1, event.value_count do values[i] = event.values[i - 1] end
  show(vm, entry)
  for _, hook in ipairs({ unpack(hooks) }) do
    if hook.on == "event" and (hook.name or name) == name then
      if hook.name then hook.on = "over" end
      guarded(vm, hook.call, name, target, unpack(values))
    end
  end
  for i = #hooks, 1, -1 do
    if hooks[i].on == "over" then table.remove(hooks, i) end
  end
  if vm.listeners[name] then guarded(vm, vm.listeners[name], target, unpack(values)) end
end

---@param vm tween.Vm
---@param index integer
---@return tween.Playback
local function endedAt(vm, index)
  check(C.tween_vm_end_at(vm.pointer, index, ended))
  local playback = vm.playbacks[keyOf(ended.handle)]
  playback.ending = STATES[ended.state]
  return playback
end

---@param vm tween.Vm
---@param playback tween.Playback
local function deliverEnd(vm, playback)
  local state, target, hooks, tag = playback.ending, playback.target, playback.hooks, playback.tag
  vm.playbacks[keyOf(playback.handle)], playback.hooks, playback.timeline = nil, nil, nil
  if hooks or playback.onComplete or tag then show(vm, playback.entries[1]) end
  if state == "finished" and playback.onComplete then guarded(vm, playback.onComplete, target) end
  for _, hook in ipairs(hooks or {}) do
    if hook.on == "end" then guarded(vm, hook.call, state, target) end
    if hook.on == "finish" and state == "finished" then guarded(vm, hook.call, target) end
    if hook.on == "event" and hook.name then guarded(vm, hook.call) end
  end
  for _, entry in pairs(playback.entries) do
    entry.uses = entry.uses - 1
    if entry.uses == 0 then vm.unused[entry] = true end
  end
  playback.entries = {}
  if tag then
    vm.tags[tag].count = vm.tags[tag].count - 1
    closeTag(vm, tag, state --[[@as string]])
  end
end

---@param vm tween.Vm
local function deliver(vm)
  local ends = integer(C.tween_vm_end_count(vm.pointer))
  -- These have gone already, which a listener may ask about.
  for i = 0, ends - 1 do endedAt(vm, i) end
  for i = 0, integer(C.tween_vm_event_count(vm.pointer)) - 1 do deliverEvent(vm, i) end
  for i = 0, ends - 1 do deliverEnd(vm, endedAt(vm, i)) end
  while vm.seen[1] do exchange(table.remove(vm.seen)) end
end

---Moves time on. Listeners run during it, each at its event's own moment.
---@param dt number
function Vm:update(dt)
  check(C.tween_vm_begin_tick(self.pointer, dt))
  self.isUpdating = true
  local emptyTags = self.emptyTags
  if emptyTags[1] then self.emptyTags = {} end
  for _, column in ipairs(self.columns) do guarded(self, pull, column) end
  for _, name in ipairs(emptyTags) do closeTag(self, name, "finished") end
  while C.tween_vm_continue_tick(self.pointer, stopped) == 0 and stopped[0] do guarded(self, deliver, self) end
  for _, column in ipairs(self.columns) do guarded(self, push, column) end
  self.isUpdating = false
  dropUnused(self)
  local failure = self.failure
  self.failure = nil
  if failure then error(failure[1], 0) end
end

---Sets the listener for an event, or with nil takes it away. It gets the target and the event's numbers.
---@param name string
---@param listener? fun(target: tween.Target, ...: number)
function Vm:on(name, listener) self.listeners[name] = listener end

---In a listener, brings a target other than the event's up to the event's moment, to be read or written.
---@param target tween.Target
function Vm:settle(target)
  local id, entry = idOf(self, target)
  check(touching({ entry }, C.tween_vm_settle, self.pointer, id))
  if self.isUpdating then show(self, entry) end
end

---Calls back once, when the last playback with a tag has ended; if there is none, in the next update.
---@param name string
---@param callback fun(state: string)
function Vm:onEnd(name, callback)
  if type(name) ~= "string" or not callback then error("onEnd takes a tag and a function", 2) end
  self.tags[name] = self.tags[name] or { count = 0, hooks = {} }
  table.insert(self.tags[name].hooks, callback)
  if self.tags[name].count == 0 then table.insert(self.emptyTags, name) end
end

-- Control

---@param vm tween.Vm
---@param which tween.Target|string
---@param verb string
local function forAll(vm, which, verb)
  if type(which) == "string" then
    return check(touching(vm.entries, C["tween_vm_" .. verb .. "_tag"], vm.pointer, C.tween_tag_of(which), nil))
  end
  local id, entry = idOf(vm, which)
  check(touching({ entry }, C["tween_vm_" .. verb .. "_all"], vm.pointer, id, nil))
end

---These four are for all that plays on a target, or has a tag.
---@param which tween.Target|string
function Vm:pause(which) forAll(self, which, "pause") end

---@param which tween.Target|string
function Vm:resume(which) forAll(self, which, "resume") end

---@param which tween.Target|string
function Vm:cancel(which) forAll(self, which, "cancel") end

---@param which tween.Target|string
function Vm:finish(which) forAll(self, which, "finish") end

---Says that a target is gone: nothing touches or tracks it any more.
---@param target tween.Target
function Vm:remove(target)
  local id, entry = idOf(self, target)
  check(touching({ entry }, C.tween_vm_remove, self.pointer, id))
end

---@param which tween.Target|string
---@return boolean
function Vm:isAnimating(which)
  if type(which) == "string" then return C.tween_vm_is_tag_animating(self.pointer, C.tween_tag_of(which)) end
  if type(which) == "table" and not self.entries[which] then return false end
  return C.tween_vm_is_animating(self.pointer, (idOf(self, which)))
end

---@param playback tween.Playback
---@param call function
---@param ... any
---@return boolean # False if the playback has already gone.
local function control(playback, call, ...)
  local status = touching(playback.entries, call, playback.vm.pointer, playback.handle, ...)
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
  local vm, old = self.vm, self.entries[name]
  local entry = fillArgument(vm, argument, value)
  for _, column in ipairs(entry and vm.columns or {}) do subscribe(entry --[[@as tween.Entry]], column) end
  if not control(self, C.tween_vm_set_argument, argument) then return false end
  self.entries[name] = entry
  if entry then entry.uses = entry.uses + 1 end
  if old then old.uses, vm.unused[old] = old.uses - 1, true end
  return true
end

---@return string state "waiting", "playing", "paused", "finished" or "cancelled".
---@return number? progress 0 to 1, until it has gone.
function Playback:state()
  if self.ending then return self.ending end
  local info = sized("tween_playback_info")
  check(C.tween_vm_info(self.vm.pointer, self.handle, info))
  return STATES[info.state], info.progress
end

-- A playback's own callbacks, and coroutines

---@param playback tween.Playback
---@param hook tween.Hook
---@return tween.Playback
local function addHook(playback, hook)
  if not hook.call then error("the callback is nil", 3) end
  if playback.vm.playbacks[keyOf(playback.handle)] == playback then
    playback.hooks = playback.hooks or {}
    table.insert(playback.hooks, hook)
  end
  return playback
end

---These three run in the order given, before the VM's listeners. They give the playback again.
---@param callback fun(target: tween.Target)
---@return tween.Playback
function Playback:onFinish(callback) return addHook(self, { on = "finish", call = callback }) end

---@param callback fun(state: string, target: tween.Target)
---@return tween.Playback
function Playback:onEnd(callback) return addHook(self, { on = "end", call = callback }) end

---@param callback fun(name: string, target: tween.Target, ...: number)
---@return tween.Playback
function Playback:onEvent(callback) return addHook(self, { on = "event", call = callback }) end

---A callback that resumes the coroutine that is running, and raises what that raises.
---@return function
local function resumer()
  local thread, isMain = coroutine.running()
  if not thread or isMain then error("only a coroutine can wait: start one with coroutine.wrap(f)()", 3) end
  return function(...)
    local resumed, failure = coroutine.resume(thread, ...)
    if not resumed then error(failure, 0) end
  end
end

---In a coroutine, waits for its end, and gives "finished" or "cancelled".
---@return string
function Playback:wait()
  if self.ending then return self.ending end
  self:onEnd(resumer())
  return (coroutine.yield())
end

---In a coroutine, waits for its next event of this name. Gives false if it ends first.
---@param name string
---@return boolean
function Playback:waitFor(name)
  if self.ending then return false end
  addHook(self, { on = "event", name = name, call = resumer() })
  return coroutine.yield() ~= nil
end

---In a coroutine, waits for some seconds, or for the last playback with a tag. Gives how that ended.
---@param what number|string
---@param options? tween.PlayOptions For the timer.
---@return string
function Vm:wait(what, options)
  local resume = resumer()
  if type(what) == "number" then return self:after(what, nil, options):wait() end
  if not self.tags[what] or self.tags[what].count == 0 then return "finished" end
  self:onEnd(what, resume)
  return (coroutine.yield())
end

return tween
