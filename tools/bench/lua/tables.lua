-- Races the Lua module, on plain tables, against the tween that a LÖVE game would write by hand. From the checkout:
--
--   LUA_PATH='tools/lua/?.lua' TWEEN_LIBRARY=build/lib/libtween.so luajit tools/bench/lua/tables.lua

local tween = require("tween")

local SPRITES, FRAMES, DT = 10000, 60, 1 / 60

---@param t number
---@return number
local function quadInOut(t) return t < 0.5 and 2 * t * t or 1 - 2 * (1 - t) * (1 - t) end

---@return table[]
local function newSprites()
  local sprites = {}
  for i = 1, SPRITES do sprites[i] = { x = i % 100, y = 0, a = 1 } end
  return sprites
end

---@param i integer
---@return number
local function lengthOf(i) return 0.5 + i % 97 / 97 end

---@param keys string[]
---@return table[] sprites, fun() update
local function byHand(keys)
  local sprites, tweens = newSprites(), {}
  for i, sprite in ipairs(sprites) do
    local from = {}
    for k, key in ipairs(keys) do from[k] = sprite[key] end
    tweens[i] = { target = sprite, keys = keys, from = from, change = 50, time = 0, length = lengthOf(i) }
    tweens[i].ease = quadInOut
  end
  return sprites, function()
    for i = 1, #tweens do
      local it = tweens[i]
      it.time = it.time + DT
      local change = it.change * it.ease(1 - math.abs(it.time / it.length % 2 - 1))
      for k = 1, #it.keys do it.target[it.keys[k]] = it.from[k] + change end
    end
  end
end

---@param body string
---@return table[] sprites, fun() update
local function onTheVm(body)
  local sprites, vm = newSprites(), tween.new()
  local timeline = assert(tween.compile("timeline t { " .. body .. "; pingPong }")).t
  for i, sprite in ipairs(sprites) do vm:play(timeline, sprite, { speed = 1 / lengthOf(i) }) end
  return sprites, function() vm:update(DT) end
end

---@param update fun()
---@return number
local function nanoseconds(update)
  local began = os.clock()
  for _ = 1, FRAMES do update() end
  return (os.clock() - began) * 1e9 / FRAMES / SPRITES
end

print("fields   tween ns   by hand ns   ratio")
for _, race in ipairs({
  { { "x" }, "adjust translateX 50 over 1s quadInOut" },
  { { "x", "y", "a" }, "adjust translateXY 50 over 1s quadInOut; adjust alpha 50 over 1s quadInOut" },
}) do
  local ours, update = onTheVm(race[2])
  local theirs, updateByHand = byHand(race[1])
  local best, bestByHand = math.huge, math.huge
  for _ = 1, 10 do
    best, bestByHand = math.min(best, nanoseconds(update)), math.min(bestByHand, nanoseconds(updateByHand))
  end
  for i = 1, SPRITES do assert(math.abs(ours[i].x - theirs[i].x) < 1e-3, "the two sides differ") end
  print(("%6d %10.1f %12.1f %7.2f"):format(#race[1], best, bestByHand, best / bestByHand))
end
