local ffi = require("ffi")
local tween = require("tween")

local motion = assert(tween.compile([[
  timeline slide(target: vec2 = (100, 200), curve: ease = linear) {
    channel movement
    to translateXY target over 1s curve
    emit half(3, 4) after 0.5s
  }
  timeline hold { channel movement; to translateX 40 from 40 over 10s }
  timeline fade { to alpha 0 over 1s }
  timeline drift { adjust translateX 10 over 1s; loop }
  timeline late { to translateX 20 from 10 over 1s after 1s }
  timeline chase(prey: entity) { to translateX track prey else -8 over 1s }
  timeline timed(length: time = 1s) { to translateXY (100 * index / count, random(0, 1)) over length }
  timeline follow(goal: float = 8) { to translateX track goal with spring(0.1s) }
]]))

local function equal(actual, expected)
  if actual ~= expected then error(("got %s, not %s"):format(tostring(actual), tostring(expected)), 2) end
end

local function raises(text, call, ...)
  local returned, message = pcall(call, ...)
  if returned or not tostring(message):find(text, 1, true) then
    error(("expected an error with '%s', got %s"):format(text, tostring(message)), 2)
  end
end

local tests = {}

function tests.aMissingKeyBeginsAtTheFieldsDefault(vm)
  local sprite = { x = 50 }
  vm:play(motion.slide, sprite)
  vm:play(motion.fade, sprite)
  vm:update(0.25)
  equal(sprite.x, 62.5)
  equal(sprite.y, 50)
  equal(sprite.a, 0.75)
  equal(sprite.rotation, nil)
end

function tests.argumentsGoByPositionOrName(vm)
  local sprite, hunter, prey = {}, {}, { x = 60 }
  vm:play(motion.slide, sprite, { args = { { 8, 16 }, curve = "quadIn" } })
  vm:play(motion.chase, hunter, { args = { prey = prey } })
  vm:update(0.5)
  equal(sprite.y, 4)
  equal(hunter.x, 30)
  vm:remove(prey)
  vm:update(0.5)
  equal(hunter.x, -8)
end

function tests.optionsReachTheVm(vm)
  local a, b, c, d = {}, {}, {}, {}
  vm:play(motion.drift, a, { delay = 0.25, length = 1, times = 2, pingPong = true })
  vm:play(motion.slide, b, { speed = 4.5, times = math.huge, pingPong = true })
  vm:play(motion.late, c, { prime = true, delay = 0.5 })
  vm:play(motion.slide, d, { speed = 0.5 })
  local held = vm:play(motion.hold, d, { fade = 2, sync = true })
  equal(vm:play(motion.hold, d, { fade = 2 }), held)
  vm:update(1)
  equal(a.x, 5)
  equal(b.x, 50)
  equal(c.x, 10)
  equal(d.x, 45)
end

function tests.lengthsPlacesAndSeedsReachTheVm(vm)
  local a, b, c = {}, {}, {}
  vm:play(motion.timed, a, { args = { length = 0.2 }, index = 1, count = 4, seed = 9 })
  vm:play(motion.timed, b, { args = { 0.2 }, index = 1, seed = 9 })
  vm:play(motion.timed, c, { args = { 0.2 }, index = 1 })
  vm:update(0.1)
  equal(a.x, 12.5)
  equal(a.y, b.y)
  assert(a.y ~= c.y)
  raises("index is a whole number", vm.play, vm, motion.timed, a, { index = -1 })
end

function tests.weightsQueuesAndFollowers(vm)
  local a, b, c = {}, {}, {}
  local held = vm:play(motion.hold, a, { weight = 0.5 })
  vm:play(motion.slide, b)
  vm:play(motion.hold, b, { queue = true })
  local following = vm:play(motion.follow, c)
  held:setWeight(1, 2)
  vm:update(0.5)
  equal(a.x, 25)
  equal(b.x, 50)
  following:setArgument("goal", -4)
  vm:update(2)
  equal(b.x, 40)
  equal(c.x, -4)
end

function tests.aListenerActsAtItsEventsMoment(vm)
  local sprite, heard = {}, nil
  vm:on("half", function(target, first, second)
    heard = { target, target.x, first + second }
    vm:cancel(target)
  end)
  local playback = vm:play(motion.slide, sprite, { onComplete = error })
  vm:update(10)
  equal(heard[1], sprite)
  equal(heard[2], 50)
  equal(heard[3], 7)
  equal(sprite.x, 50)
  equal(playback:state(), "cancelled")
end

function tests.whatOnCompleteStartsGetsTheRestOfTheUpdate(vm)
  local sprite = {}
  vm:play(motion.slide, sprite, { onComplete = function(target) vm:play(motion.fade, target) end })
  vm:update(1.25)
  equal(sprite.a, 0.75)
end

function tests.aPlaybackCanBeControlled(vm)
  local sprite = {}
  local playback = vm:play(motion.slide, sprite)
  playback:pause()
  vm:update(1)
  equal(playback:state(), "paused")
  playback:resume()
  playback:seek(0.75)
  playback:setSpeed(-1)
  vm:update(0.5)
  equal(sprite.x, 25)
  equal(select(2, playback:state()), 0.25)
  equal(playback:finish(), true)
  vm:update(0)
  equal(playback:state(), "finished")
  equal(playback:cancel(), false)
  equal(vm:isAnimating(sprite), false)
end

function tests.playsOnFfiArrays(vm)
  local stars = ffi.new("struct { double y; float x; uint8_t a; }[3]", { { a = 255 } })
  vm:bind("Transform", stars, 3, { x = "float", y = "double" })
  vm:bind("Color", stars, 3, { a = "color8" })
  stars[1].x = 60
  vm:play(motion.slide, 2)
  vm:play(motion.fade, 2)
  vm:play(motion.chase, 0, { args = { tween.entity(1) } })
  vm:update(0.75)
  equal(stars[2].y, 150)
  equal(stars[2].a, 64)
  equal(stars[0].x, 45)
  raises("does not have 4 elements", vm.bind, vm, "Transform", stars, 4, { x = "float" })
  raises("no member 'z'", vm.bind, vm, "Transform", stars, 3, { z = "float" })
end

function tests.aLaterProgramMayAddFieldsToAComponent(vm)
  local bar = {}
  vm:play(assert(tween.compile("component Bar { a }; timeline t { to Bar.a 8 over 1s }")).t, bar)
  vm:update(0.25)
  vm:play(assert(tween.compile("component Bar { b, a }; timeline t { to Bar.b 4 over 1s }")).t, bar)
  collectgarbage()
  vm:update(0.25)
  equal(bar.a, 4)
  equal(bar.b, 1)
end

function tests.aTargetIsKeptOnlyWhileItPlays(vm)
  local alive = setmetatable({}, { __mode = "k" })
  vm:play(motion.fade, {}, { onComplete = function(target) alive[target] = true end })
  collectgarbage()
  vm:update(1)
  assert(next(alive))
  collectgarbage()
  equal(next(alive), nil)
end

function tests.aListenersErrorIsRaisedByUpdateAndTheVmGoesOn(vm)
  local sprite = {}
  vm:on("half", function() error("boom") end)
  vm:play(motion.slide, sprite)
  raises("boom", vm.update, vm, 0.75)
  vm:update(0.25)
  equal(sprite.x, 100)
end

function tests.aListenerMayUpdateAnotherVm(vm)
  local other, inner, outer = tween.new(), {}, {}
  other:play(motion.slide, inner)
  vm:on("half", function() other:update(0.25) end)
  vm:play(motion.slide, outer)
  vm:update(1)
  equal(inner.x, 25)
  equal(outer.x, 100)
end

function tests.aHotLoopIsSafeToCompile(vm)
  local sprite = {}
  vm:play(motion.drift, sprite)
  for _ = 1, 6000 do vm:update(1 / 60) end
  equal(sprite.x, 1000)
end

function tests.aPlaybackHasCallbacksOfItsOwn(vm)
  local sprite, log = {}, {}
  local function note(word) return function(first) table.insert(log, word or first) end end
  vm:on("half", note("vm"))
  vm:play(motion.slide, sprite, { tag = "menu" }):onEvent(note()):onEnd(note()):onFinish(note("finish"))
  vm:play(motion.drift, {}, { tag = "menu" }):onFinish(error):onEnd(note())
  vm:onEnd("menu", note("menu"))
  vm:onEnd("empty", note("empty"))
  vm:after(2, function() vm:cancel("menu") end)
  vm:pause("menu")
  vm:update(0.5)
  equal(sprite.x, 0)
  vm:resume("menu")
  equal(vm:isAnimating("menu"), true)
  vm:update(5)
  equal(table.concat(log, " "), "empty half vm finished finish cancelled menu")
end

function tests.aCoroutineLosesNoTime()
  for _, dt in ipairs({ 1 / 16, 2.5 }) do
    local vm, sprite, log = tween.new(), {}, {}
    coroutine.wrap(function()
      local slide = vm:play(motion.slide, sprite)
      log[1] = slide:waitFor("half") and sprite.x
      log[2] = tostring(slide:waitFor("half"))
      log[3] = slide:wait()
      vm:wait(0.25)
      vm:play(motion.fade, sprite, { tag = "out" })
      log[4] = vm:wait("out") .. " " .. vm:wait("none")
      vm:play(motion.drift, sprite)
    end)()
    for _ = 1, 2.5 / dt do vm:update(dt) end
    equal(table.concat(log, " "), "50 false finished finished finished")
    equal(sprite.x, 102.5)
    raises("only a coroutine", vm.wait, vm, 1)
    coroutine.wrap(function() vm:wait(0); error("boom") end)()
    raises("boom", vm.update, vm, 0)
  end
end

function tests.theManualsCoroutine(vm)
  local sprite = {}
  coroutine.wrap(function()
    local slide = vm:play(motion.slide, sprite, { tag = "hero" })
    if slide:waitFor("half") then vm:play(motion.fade, sprite, { tag = "hero" }) end
    vm:wait("hero")
    vm:wait(0.25)
    vm:play(motion.drift, sprite)
  end)()
  vm:update(2)
  equal(sprite.a, 0)
  equal(sprite.x, 102.5)
end

function tests.theLibraryNeverCallsLua(vm)
  -- A function can get there only by a cast, or as an argument; and none of the library is declared to take one.
  local cast = ffi.cast
  ffi.cast = function(type_, value)
    assert(type(value) ~= "function")
    return cast(type_, value)
  end
  local source = assert(io.open("tools/lua/tween.lua")):read("*a")
  equal(source:find("(*", 1, true), nil)
  local sprite = {}
  vm:play(motion.slide, sprite, { onComplete = function() sprite.x = -1 end })
  vm:update(2)
  ffi.cast = cast
  equal(sprite.x, -1)
end

function tests.whatTheGameWritesIsRead(vm)
  local sprite, other = { x = 0.1, name = "kept" }, {}
  vm:play(motion.drift, sprite, { delay = 1 })
  vm:play(motion.drift, other, { delay = 1 })
  vm:update(0.5)
  equal(sprite.x, 0.1)
  sprite.x = 100
  vm:after(0.25, function() vm:settle(other); other.x = 200 end)
  vm:update(1)
  equal(sprite.x, 105)
  equal(other.x, 205)
  raises("'x' is a string", vm.play, vm, motion.drift, { x = "left" })
end

function tests.aTableIsKeptUntilItsCrossfadeIsOver(vm)
  local sprite = {}
  vm:play(motion.hold, sprite)
  vm:update(1)
  vm:play(motion.slide, sprite, { length = 0.5, fade = 2 })
  vm:update(1)
  equal(sprite.x, 70)
  vm:update(2)
  equal(sprite.x, 100)
end

function tests.rowsAreAddedAndReused(vm)
  for _ = 1, 2 do
    local crowd = {}
    for i = 1, 200 do
      crowd[i] = { x = i }
      vm:play(motion.drift, crowd[i], { times = 1 + i % 2, delay = 0.5 })
      vm:update(0)
    end
    for _ = 1, 6 do vm:update(0.5) end
    for i = 1, 200 do equal(crowd[i].x, i + 10 + i % 2 * 10) end
  end
end

function tests.aReloadMovesPlaybacksAndLetsGoOfTheOldProgram(vm)
  local sprite, alive = {}, setmetatable({}, { __mode = "k" })
  local old = assert(tween.compile("timeline t { to translateX 8 from 0 over 1s; loop }"))
  vm:play(old.t, sprite)
  vm:update(0.25)
  local new = assert(tween.compile("timeline t { to translateXY 16 from 0 over 1s; loop }"))
  vm:reload(old, new)
  alive[old.t], old = true, nil
  vm:update(0.25)
  equal(sprite.y, 8)
  collectgarbage()
  equal(next(alive), old)
end

function tests.mistakesAreNamed(vm)
  local none, diagnostics = tween.compile("timeline a { to alpha 0 over 1 }", "a.tween")
  equal(none, nil)
  assert(diagnostics:find("^a.tween:1:%d+: error: "))
  equal(tween.load("junk"), nil)
  raises("no such timeline", vm.play, vm, motion.slid, {})
  raises("'sped'", vm.play, vm, motion.slide, {}, { sped = 2 })
  raises("goal", vm.play, vm, motion.slide, {}, { args = { goal = 2 } })
  raises("at most 4", vm.play, vm, motion.slide, {}, { args = { { 1, 2, 3, 4, 5 } } })
  raises("whole number", vm.play, vm, motion.slide, {}, { times = 0 })
  raises("a target is", vm.play, vm, motion.slide, nil)
  raises("dt must be a time from 0", vm.update, vm, -1)
end

function tests.easesAndLengthsArePlainValues()
  equal(tween.ease("quadOut", 0.5), 0.75)
  equal(motion.slide.length, 1)
  equal(motion.drift.length, math.huge)
end

local failed = false
for name, test in pairs(tests) do
  local passed, message = xpcall(test, debug.traceback, tween.new())
  if not passed then print(name .. ": " .. tostring(message)) end
  failed = failed or not passed
end
os.exit(failed and 1 or 0, true)
