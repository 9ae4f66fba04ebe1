-- Part of sandbox.lua, which it is put into: Orbiter's calls, and the marks in a script.

-- Orbiter's own calls are only listed here. The handle that one gives is its place in the list.
local HANDLES, mass = -1e6, nil
local function tell(name, given, entry)
  report.calls[#report.calls + 1] = { name = name, given = given, entry = entry, line = line, stage = stage }
  return HANDLES - #report.calls
end
local function arguments(...)
  local given, first = table.pack(...), ...
  local vessel = type(first) == "table" and (unknowns[first] or rawget(first, "x") == nil and rawget(first, 1) == nil)
  if vessel then table.remove(given, 1) end
  return given, vessel and given.n - 1 or given.n
end
for _, name in ipairs(plan.calls) do
  vessel_calls[name] = function(...)
    local given, count = arguments(...)
    if name == "set_emptymass" then mass = given[1] end
    return tell(name, { n = count, copy(given[1], 1), copy(given[2], 1), copy(given[3], 1) })
  end
end
function vessel_calls.set_touchdownpoints(...)
  local given = table.pack(...)
  local value, entry = given[given.n], nil
  if given.n >= 3 then
    entry = record({ table.unpack(given, given.n - 2, given.n) }, "set_touchdownpoints", line, true)
    entry.old_call = true
  elseif type(value) == "table" then
    local early = harvested[value]
    entry = record(value, early and early.name, line, true)
    harvested[value] = entry
  end
  if entry then tell("set_touchdownpoints", {}, #report.tables) end
end
function vessel_calls.get_emptymass() return mass or defined("empty_mass") end
function vessel_calls.load_meshglobal(name) return name end
for _, kind in ipairs({ "bool", "int", "float", "vec", "string" }) do
  vessel_calls["readitem_" .. kind] = function(_, key)
    if type(key) ~= "string" then return tainted(key) end
    local value, y, z = plan.setting(key, line)
    if z then return vector(value, y, z) end
    if kind == "bool" and value ~= nil then return value ~= false and value ~= 0 end
    return value == true and unknown(key) or value
  end
end

-- What lua_source.py writes into the statements that bear on the gear.
local marks, decided = {}, setmetatable({}, { __mode = "k" })
function marks.__test(site, value, guards)
  if unknowns[value or false] and not decided[value] then
    decided[value] = plan.decide(site) or nil
    return decided[value] and value or false
  end
  -- Once the vessel runs, the variables that choose between its tables may have changed.
  if guards and stage > 0 and plan.entries then return plan.decide(site, not not value) end
  return value
end
function marks.__known(...)
  local about = unknowns[tainted(...) or false]
  if about then error({ names = about.names }) end
  return ...
end
local COMPARISONS = {
  ["=="] = function(a, b) return a == b end, ["~="] = function(a, b) return a ~= b end,
  ["<"] = function(a, b) return a < b end, ["<="] = function(a, b) return a <= b end,
  [">"] = function(a, b) return a > b end, [">="] = function(a, b) return a >= b end,
}
function marks.__compare(a, symbol, b) return tainted(a, b) or COMPARISONS[symbol](a, b) end
function marks.__row(first, last, row)
  local lines = { first, last }
  for level = 3, 6 do
    local about = debug.getinfo(level, "Sl")
    if about and about.source == "=vessel" then lines[#lines + 1] = about.currentline end
  end
  made_at[row] = lines
  return row
end
