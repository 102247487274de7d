-- The workloads as LuaJIT coroutines. The agents are the host's own array, reached through the FFI.
-- Switching coroutines is the one thing that LuaJIT cannot compile, so the scheduler resumes only
-- those that have something to do: sleepers lie in a bucket for their tick, and conditions and
-- per-frame callbacks are called without a switch.

local workload, agents_address, count, player_address, tuning = ...

local ffi = require "ffi"
ffi.cdef [[
    typedef struct { float x, y; } Point;
    typedef struct { Point position, velocity; int32_t lengths[3]; uint32_t work; } Agent;
]]
local agents = ffi.cast("Agent*", agents_address)
local player = ffi.cast("Point*", player_address)

local wrap, yield, ceil = coroutine.wrap, coroutine.yield, math.ceil
local tick_length, tick_seconds, reach = tuning.tick_length, tuning.tick_seconds, tuning.reach
local first, second, third, step = tuning.first, tuning.second, tuning.third, tuning.step

-- The scheduler. A coroutine yields what it waits for; times are in microseconds.

local EVERY_TICK = true
local ticks, now = 0, 0
local threads, conditions, callbacks, awake, buckets = {}, {}, {}, {}, {}

local function resume(id, value)
    local wait = threads[id](value)
    if wait == EVERY_TICK then
        awake[id] = true
        return
    end
    awake[id] = false
    if type(wait) == "number" then
        local due = ceil(wait / tick_length)
        local bucket = buckets[due]
        if bucket then bucket[#bucket + 1] = id else buckets[due] = { id } end
    elseif wait then
        conditions[id] = wait
    end
end

local function spawn_all(state)
    for id = 1, count do
        threads[id], conditions[id] = wrap(state), false
        resume(id, agents + (id - 1))
    end
end

local function check_conditions()
    for id = 1, count do
        local holds = conditions[id]
        if holds and holds() then
            conditions[id] = false
            resume(id, now - tick_length)
        end
    end
end

local function run_callbacks()
    for id = 1, #callbacks do callbacks[id](tick_seconds) end
end

local function resume_awake(value)
    for id = 1, count do
        if awake[id] then resume(id, value) end
    end
end

local function wake_sleepers()
    local bucket = buckets[ticks]
    if not bucket then return end
    buckets[ticks] = nil
    for i = 1, #bucket do resume(bucket[i]) end
end

-- The states. `at` is the instant at which one is entered.

local function in_reach(agent)
    local dx, dy = agent.position.x - player.x, agent.position.y - player.y
    return dx * dx + dy * dy < reach * reach
end

local function fly(agent, dt)
    local position, velocity = agent.position, agent.velocity
    position.x = position.x + velocity.x * dt
    position.y = position.y + velocity.y * dt
end

local function spend(agent, work, at, length)
    agent.work = agent.work + work
    yield(at + length)
    return at + length
end

local function sleeper(agent)
    local at = 0
    while true do
        at = spend(agent, first, at, agent.lengths[0])
        at = spend(agent, second, at, agent.lengths[1])
        at = spend(agent, third, at, agent.lengths[2])
    end
end

local function flytrap(agent)
    local function near() return in_reach(agent) end
    local at = 0
    while true do
        agent.work = agent.work + first
        if not near() then at = yield(near) end
        at = spend(agent, second, at, tuning.snap_length)
        if near() then at = spend(agent, third, at, tuning.chew_length) end
    end
end

local function mover(agent)
    callbacks[#callbacks + 1] = function(dt) fly(agent, dt) end
    yield()
end

local function looper(agent)
    while true do fly(agent, yield(EVERY_TICK)) end
end

local pong
local function ping(agent)
    agent.work = agent.work + first
    yield(EVERY_TICK)
    return pong(agent)
end

function pong(agent)
    agent.work = agent.work + second
    yield(EVERY_TICK)
    return ping(agent)
end

local function churner(agent)
    if agent.lengths[0] < agent.lengths[1] then return ping(agent) end
    return pong(agent)
end

local function route(agent, at)
    while true do
        at = spend(agent, first, at, agent.lengths[0])
        at = spend(agent, second, at, agent.lengths[1])
    end
end

local function patrol(agent, at)
    local child = wrap(route)
    local leg_due, due = child(agent, at), at + tuning.patrol_length
    if in_reach(agent) then return at end
    repeat
        yield(EVERY_TICK)
        if in_reach(agent) then return now - tick_length end
        agent.work = agent.work + step
        if leg_due <= now and leg_due <= due then leg_due = child() end
    until due <= now
    return due
end

local function hero(agent)
    local at = 0
    while true do at = spend(agent, third, patrol(agent, at), tuning.rest_length) end
end

local function listener(agent)
    while true do
        local value = yield(EVERY_TICK)
        agent.work = agent.work + value
    end
end

-- Each workload: its first state, and the steps of a tick that it needs.

local function update() resume_awake(tick_seconds) end

local function respawn()
    spawn_all(sleeper)
    for id = 1, count do threads[id] = false end
    buckets = {}
end

local state, run = unpack(({
    sleep = { sleeper, wake_sleepers },
    garden = { flytrap, function() check_conditions() wake_sleepers() end },
    move = { mover, run_callbacks },
    loop = { looper, update },
    churn = { churner, update },
    hero = { hero, function() update() wake_sleepers() end },
    signal = { listener, function() resume_awake(ticks) end },
    spawn = { false, respawn },
})[workload])

if state then spawn_all(state) end

return function()
    ticks = ticks + 1
    now = ticks * tick_length
    run()
end
