-- A light jet, with two faults that Kinelab finds: soft main wheels, and left and right swapped.
local wheel = {mu = 0.9, mu_lng = 0.05}
local skin = {mu = 0.6, mu_lng = 0.6}

local function point(x, y, z, stiffness, damping, grip)
  return {pos = _V(x, y, z), stiffness = stiffness, damping = damping, mu = grip.mu, mu_lng = grip.mu_lng}
end

local gear_down = {
  point(0, -1.2, 3, 6e4, 2e3, wheel),
  point(1.5, -1.2, -0.8, 4e4, 2e3, wheel),
  point(-1.5, -1.2, -0.8, 4e4, 2e3, wheel),
  point(0, -0.1, 4.6, 3e5, 2e4, skin),     -- nose
  point(-3.6, 0, -1.8, 3e5, 2e4, skin),    -- wing tips
  point(3.6, 0, -1.8, 3e5, 2e4, skin),
  point(0, 1.5, -3.4, 3e5, 2e4, skin),     -- fin
  point(0, 0, -3.4, 3e5, 2e4, skin),       -- tail
}

function clbk_setclasscaps(cfg)
  vi:set_emptymass(2400)
  vi:set_pmi(_V(4, 5, 2))
  vi:set_touchdownpoints(gear_down)
end
