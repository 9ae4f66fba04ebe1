-- Runs a vessel's Lua with nothing to reach, and reports the touchdown tables that it builds.
-- A name that the script does not define is an Unknown, which can be called, indexed and computed with.
-- So `require` and class frameworks do no harm, and a table fails only if an Unknown ends up inside it.
-- `plan` says which functions to run after the set-up: those on its `entries` lines, or with none, all.
local source, definitions, most_instructions, most_seconds, plan = ...

local POINT_KEYS = { pos = true, stiffness = true, damping = true, mu = true, mu_lng = true }
local HOOK_INTERVAL, LINE_COST, DEEPEST, MOST_ROWS = 200, 10, 6, 1001
local CLOCK_INTERVAL = 32 -- events between readings of the clock, which cost a system call each
local EXHAUSTED = {}
local report = { tables = {}, calls = {}, errors = {}, unrun = 0, masses = {} }
local unknowns = setmetatable({}, { __mode = "k" })
local sightings, sighted, harvested, called, visits = {}, {}, {}, {}, {}
local line, budget, deadline = 0, most_instructions, os.clock() + most_seconds
local stamps, spoiled = {}, {} -- by list of points: how it last stood, and the failure that left it changed
local Unknown, vessel_calls, cleared, made_at = {}, {}, {}, setmetatable({}, { __mode = "k" })
local stage, notice = 0, nil -- 0 while the vessel is set up, and then the number of the entry
local functions = {}

local function is_table(value) return type(value) == "table" and not unknowns[value] end

local function unknown(path, names)
  local value = setmetatable({}, Unknown)
  unknowns[value] = { path = path, names = names or { [path] = true }, line = line }
  return value
end

local function tainted(...)
  local names
  for index = 1, select("#", ...) do
    local about = unknowns[select(index, ...) or false]
    for name in pairs(about and about.names or {}) do names = names or {}; names[name] = true end
  end
  return names and unknown(nil, names)
end

local function vector(x, y, z) return { x = x, y = y, z = z } end

local function defined(path)
  local value = definitions[path]
  if type(value) == "table" then return vector(value[1], value[2], value[3]) end
  return value == nil and unknown(path) or value
end

function Unknown.__index(self, key)
  local about = unknowns[self]
  if about.owner and cleared[key] then return nil end
  local own = about.owner and about.owner[key]
  if own ~= nil then return own end
  if vessel_calls[key] then return vessel_calls[key] end
  if math.type(key) == "integer" and key > 3 then return nil end -- or ipairs would never end
  if about.path and type(key) == "string" then return defined(about.path .. "." .. key) end
  return tainted(self)
end
function Unknown.__newindex(self, key, value)
  if unknowns[self].owner then cleared[key] = value == nil end
  rawset(unknowns[self].owner or self, key, value)
end
function Unknown.__call(self, ...)
  for index = 1, select("#", ...) do -- a framework may be handed the table, or the callbacks
    local given = select(index, ...)
    if is_table(given) and not sighted[given] then
      sighted[given], sightings[#sightings + 1] = true, { given, "table", line, true }
    end
    if is_table(given) then notice(given, unknowns[self].path or "a function") end
  end
  local path = unknowns[self].path
  return path and unknown(path) or tainted(self)
end
for name in ("add sub mul div mod pow unm idiv concat band bor bxor shl shr bnot len"):gmatch("%a+") do
  Unknown["__" .. name] = tainted
end
function Unknown.__lt() return false end
Unknown.__le, Unknown.__metatable = Unknown.__lt, false

-- Plain copies for Python, in which an Unknown is { unknown = names, line = n }.
local copied = 0
local function copy(value, depth)
  local about = unknowns[value or false]
  if about then return { __unknown = about.names, __line = about.line } end
  if type(value) ~= "table" then return type(value) == "function" and "a function" or value end
  local twin, count = {}, 0
  for key, item in next, value do
    count = count + 1
    if depth == 0 or count > MOST_ROWS then break end
    if unknowns[key] then return copy(key, 0) end -- there is no telling which entry it set
    copied = copied + 1
    if type(key) == "string" or math.type(key) then twin[key] = copy(item, depth - 1) end
  end
  return twin
end

local function alike(one, other)
  if type(one) ~= "table" or type(other) ~= "table" then return one == other or (one ~= one and other ~= other) end
  for key, item in next, one do
    if not alike(item, other[key]) then return false end
  end
  for key in next, other do
    if one[key] == nil then return false end
  end
  return true
end

local function is_point(value)
  if not is_table(value) then return false end
  local known = 0
  for key in pairs(POINT_KEYS) do known = known + (rawget(value, key) ~= nil and 1 or 0) end
  return known >= 2 and (rawget(value, "stiffness") ~= nil or rawget(value, "mu") ~= nil)
end

local function is_point_list(value)
  for key, row in next, value do
    if math.type(key) and is_point(row) then return true end
  end
  return false
end

-- Points that were handed to a function from elsewhere may have been changed by it.
local handed = {}
function notice(value, path)
  if path ~= "print" and not string.find(path, "^oapi%.") and (is_point(value) or is_point_list(value)) then
    handed[value] = { name = path, line = line }
  end
end

local function record(value, name, at, passed)
  -- A new coroutine has no hook, so the script pays one instruction a value for the copy, and not for its lines.
  local before = copied
  local entry = { name = name, line = at, rows = coroutine.wrap(copy)(value, 3), passed = passed, source = value }
  if passed then budget = budget - (copied - before) end
  entry.failure, stamps[value] = spoiled[value], entry.rows
  entry.lines, entry.handed, entry.stage = {}, passed and handed[value], stage
  for key, row in next, is_table(value) and value or {} do
    if math.type(key) and key <= MOST_ROWS then
      entry.lines[key], entry.handed = made_at[row], entry.handed or passed and handed[row]
    end
  end
  report.tables[#report.tables + 1] = entry
  return entry
end

local function sorted_keys(value)
  local keys = {}
  for key in next, value do
    if type(key) == "string" or math.type(key) then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

-- Walks everything that has been seen, for lists of points and for functions that were never called.
local function survey(env)
  local seen, callbacks, names = {}, {}, {}
  local function walk(value, name, at, depth, owner)
    if type(value) == "function" and not seen[value] then
      local about = debug.getinfo(value, "S")
      seen[value] = true
      if about.source == "=vessel" then
        local makes = owner and (string.find(name, "%.new$") or string.find(name, "%.init$"))
        local rank = string.find(name:lower(), "setclasscaps") and -1 or makes and -2 or about.linedefined
        local callback = { run = value, owner = owner, rank = rank }
        functions[about.linedefined .. ":" .. about.lastlinedefined] = callback
        if not called[value] then callbacks[#callbacks + 1] = callback end
      end
    elseif type(value) == "table" and not seen[value] and depth <= DEEPEST then
      seen[value], names[value] = true, name
      if is_table(value) and is_point_list(value) then
        if not harvested[value] then harvested[value] = record(value, name, at) end
        return
      end
      for _, key in ipairs(sorted_keys(value)) do
        local step = math.type(key) and "[" .. key .. "]" or (name == "" and "" or ".") .. key
        walk(rawget(value, key), name .. step, at, depth + 1, value ~= env and value or nil)
      end
    end
  end
  for _, seen_at in ipairs(sightings) do -- variables name a table better than the fields that also hold it
    if not seen_at[4] and is_table(seen_at[1]) and is_point_list(seen_at[1]) then
      walk(seen_at[1], seen_at[2], seen_at[3], 0)
    end
  end
  walk(env, "", 0, 0)
  for _, seen_at in ipairs(sightings) do walk(seen_at[1], seen_at[2], seen_at[3], 0) end
  for _, entry in ipairs(report.tables) do entry.name = entry.name or names[entry.source] end
  table.sort(callbacks, function(a, b) return a.rank < b.rank end)
  return callbacks
end

-- include sandbox_calls.lua

local function library(name, members, own)
  local made = own or {}
  for member in string.gmatch(members, "%S+") do
    local real = _G[name][member]
    made[member] = type(real) ~= "function" and real or function(...)
      if name == "math" or name == "string" then
        local result = tainted(...)
        if result then return result end
      end
      return real(...)
    end
  end
  return setmetatable(made, { __index = function(_, key) return defined(name .. "." .. tostring(key)) end })
end

local function by_parts(operation)
  return function(a, b)
    local function part(value, axis) return type(value) == "table" and value[axis] or value end
    local function at(axis) return operation(part(a, axis), part(b, axis)) end
    return vector(at("x"), at("y"), at("z"))
  end
end

-- Pattern matching and repetition run in C, where no instruction is counted, so they are left Unknown.
local strings = library("string", "byte char format len lower reverse sub upper")
getmetatable("").__index, getmetatable("").__metatable = strings, false
local function guarded(ok, ...)
  if budget <= 0 then error(EXHAUSTED) end
  return ok, ...
end
local provided = {
  _V = vector, ipairs = ipairs, pairs = pairs, next = next, select = select, type = type, error = error,
  tostring = tostring, rawget = rawget, rawset = rawset, rawequal = rawequal, assert = assert,
  unpack = table.unpack, getmetatable = getmetatable, string = strings,
  tonumber = function(...) return tainted(...) or tonumber(...) end,
  pcall = function(...) return guarded(pcall(...)) end,
  setmetatable = function(value, meta)
    if not is_table(value) then return value end
    if not is_table(meta) then meta = meta and { __index = meta } end
    if meta and rawget(meta, "__gc") then meta = nil end -- a finaliser runs with the hooks off
    return setmetatable(value, meta)
  end,
  math = library("math", "abs acos asin atan ceil cos deg exp floor fmod huge log max min modf pi rad sin sqrt tan", {
    pow = function(a, b) return a ^ b end,
    atan2 = function(a, b) return tainted(a, b) or math.atan(a, b) end,
    log10 = function(a) return tainted(a) or math.log(a, 10) end,
  }),
  vec = setmetatable({
    set = vector,
    add = by_parts(function(a, b) return a + b end),
    sub = by_parts(function(a, b) return a - b end),
    mul = by_parts(function(a, b) return a * b end),
    div = by_parts(function(a, b) return a / b end),
    length = function(a) return (a.x ^ 2 + a.y ^ 2 + a.z ^ 2) ^ 0.5 end,
  }, { __index = function(_, key) return defined("vec." .. tostring(key)) end }),
  MESHVIS = plan.visibilities,
  table = library("table", "pack unpack", { getn = rawlen }),
}
for name in string.gmatch("insert remove concat sort", "%a+") do
  provided.table[name] = function(list, ...) -- a false length would keep C busy for ever
    if #list ~= rawlen(list) then error("a table with a length of its own is not supported", 2) end
    return table[name](list, ...)
  end
end
local env = setmetatable({}, {
  __metatable = false,
  __index = function(self, name)
    if name == "_G" then return self end
    return marks[name] or provided[name] or vessel_calls[name] or defined(tostring(name))
  end,
})

local events = 0
local function hook(event, at)
  -- Lines are charged too: a count that runs out inside this hook is lost, and in a tight loop all do.
  budget, events = budget - (event == "count" and HOOK_INTERVAL or LINE_COST), events + 1
  if events % CLOCK_INTERVAL == 0 and os.clock() > deadline then budget = 0 end
  if budget <= 0 then error(EXHAUSTED) end
  if event == "count" then return end
  local about = debug.getinfo(2, "Sf")
  if about.source ~= "=vessel" then return end
  called[about.func] = true
  local previous = line
  if event == "line" then
    line, visits[at] = at, (visits[at] or 0) + 1
    if visits[at] > 3 then return end
  end
  for index = 1, 250 do
    local name, value = debug.getlocal(2, index)
    if not name then break end
    local kind = type(value)
    if name:sub(1, 1) ~= "(" then -- not a temporary
      if kind == "number" and string.find(name:lower(), "mass") then report.masses[name] = report.masses[name] or value end
      if (kind == "table" or kind == "function") and sighted[value] ~= "named" then
        sighted[value], sightings[#sightings + 1] = "named", { value, name, previous }
        if not stamps[value] and is_table(value) and is_point_list(value) then stamps[value] = copy(value, 3) end
      end
    end
  end
end

-- A coroutine, so that the hooks end with the script.
local function attempt(run, ...)
  local thread, allowed = coroutine.create(run), budget
  debug.sethook(thread, hook, "lr", HOOK_INTERVAL)
  local ok, result = coroutine.resume(thread, ...)
  if ok then
    if is_table(result) and not sighted[result] then
      sighted[result], sightings[#sightings + 1] = true, { result, "table", line, true }
    end
    return
  end
  local outermost, calls = line, {}
  for level = 0, 200 do
    local about = debug.getinfo(thread, level, "Slnu")
    if not about then break end
    if about.source == "=vessel" then
      outermost, calls[#calls + 1] = about.currentline, { name = about.name, line = about.currentline, unset = {} }
      for index = 1, about.nparams do
        local name, value = debug.getlocal(thread, level, index)
        if value == nil then table.insert(calls[#calls].unset, name) end
      end
    end
  end
  local text = type(result) == "string" and result or "the script raised an error"
  return {
    exhausted = budget <= 0, late = os.clock() > deadline, allowed = allowed,
    names = type(result) == "table" and not unknowns[result] and copy(rawget(result, "names"), 1) or nil,
    text = text, line = line, statement = outermost, calls = calls,
  }
end

-- A function that stopped part-way leaves any list that it was building or editing half done.
local function spoil(failure, stood)
  for _, entry in ipairs(report.tables) do
    local list = entry.source
    if not spoiled[list] and not alike(stood[list], copy(list, 3)) then spoiled[list] = failure end
    if not entry.passed then entry.failure = spoiled[list] end
  end
end

local source_lines = {}
for text in string.gmatch((source or "") .. "\n", "(.-)\n") do source_lines[#source_lines + 1] = string.lower(text) end

-- A callback that waits for the simulator must not use up the others' share. One that sets up the gear may need more.
local function share_of(callback, about)
  local text = table.concat(source_lines, "\n", about.linedefined, math.min(about.lastlinedefined, #source_lines))
  local vital = callback.rank < 0 or string.find(text, "stiffness") or string.find(text, "touchdownpoints")
  return math.min(math.max(vital and budget * 3 // 4 or 0, most_instructions // 20), budget)
end

local function compiles(text) return (select(2, load(text, "=vessel", "t", env))) end
if not source then return compiles end

report.error = attempt(assert(load(source, "=vessel", "t", env)))
local function next_callback()
  local callback = survey(env)[1]
  if callback and callback.rank < 0 then return callback end
  stage = stage + 1
  if not plan.entries then return callback end
  return plan.entries[stage] and functions[plan.entries[stage]]
end
local callback = not report.error and next_callback()
for _ = 1, 400 do
  if not callback or budget <= 0 then break end
  called[callback.run] = true
  local given = {}
  for index = 1, debug.getinfo(callback.run, "u").nparams do
    local name = debug.getlocal(callback.run, index)
    given[index] = defined(name)
    if name == "self" and unknowns[given[index]] then unknowns[given[index]].owner = callback.owner end
  end
  for list in next, harvested do stamps[list] = copy(list, 3) end
  local about = debug.getinfo(callback.run, "S")
  local spare = budget - share_of(callback, about)
  budget = budget - spare
  local failure = attempt(callback.run, table.unpack(given))
  budget = math.max(budget, 0) + spare
  local stood = failure and {}
  for list, rows in next, stood and stamps or {} do stood[list] = rows end
  local ran = stage
  callback = next_callback()
  if failure then
    failure.stage = ran
    spoil(failure, stood)
    failure.first, failure.last = about.linedefined, about.lastlinedefined
    report.errors[#report.errors + 1] = failure
  end
end
if callback then report.unrun = #survey(env) end
for name, value in next, env do
  if type(name) == "string" and type(value) == "number" and string.find(name:lower(), "mass") then
    report.masses[name] = value
  end
end
for _, entry in ipairs(report.tables) do entry.source = nil end
report.spent = most_instructions - budget
return report
