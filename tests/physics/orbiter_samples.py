"""One tricycle, written in every form that Orbiter's authors use."""

TRICYCLE = [
    ((0, -1.2, 3), 6e4, 6e3, 0.9, 0.05),
    ((-1.5, -1.2, -0.8), 1.5e5, 1.2e4, 0.9, 0.05),
    ((1.5, -1.2, -0.8), 1.5e5, 1.2e4, 0.9, 0.05),
]

LUA_ROWS = """
  {pos={x=0, y=-1.2, z=3}, stiffness=6e4, damping=6e3, mu=0.9, mu_lng=0.05},
  {pos=_V(-1.5, -1.2, -0.8), stiffness=1.5e5, damping=1.2e4, mu=0.9, mu_lng=0.05},
  {pos=_V(1.5, -1.2, -0.8), stiffness=1.5e5, damping=1.2e4, mu=0.9, mu_lng=0.05},
"""
LUA_CAPS = "vi:set_emptymass(2400)\nvi:set_pmi({x=4, y=5, z=2})\n"
CPP_ROWS = """
  {_V(0, -1.2, 3), 6e4, 6e3, 0.9, 0.05},
  {_V(-1.5, -1.2, -0.8), 1.5e5, 1.2e4, 0.9, 0.05},
  {_V(1.5, -1.2, -0.8), 1.5e5, 1.2e4, 0.9, 0.05}
"""
CPP_CAPS = "void Plane::clbkSetClassCaps(FILEHANDLE cfg) { SetEmptyMass(2400); SetPMI(_V(4, 5, 2)); }\n"

FORMS = {
    "plain.lua": f"{LUA_CAPS}gear = {{{LUA_ROWS}}}\nvi:set_touchdownpoints(gear)\n",
    "inline.lua": f"function clbk_setclasscaps(cfg)\n{LUA_CAPS}vi:set_touchdownpoints({{{LUA_ROWS}}})\nend\n",
    "nested.lua": f"{LUA_CAPS}local plane = {{gear = {{down = {{{LUA_ROWS}}}}}}}",
    "computed.lua": f"""{LUA_CAPS}
        -- old = {{ {{pos=_V(0,0,0), stiffness=1, damping=1, mu=1, mu_lng=1}} }}
        --[[ older = {{{LUA_ROWS}}} ]]
        local nose, k = _V(0, -1.2, 3), math.sqrt(36e8)
        local gear = {{}}
        gear[1] = {{pos=nose, stiffness=(k), damping=k/10, mu=0.9, mu_lng=0.05}}
        for side = -1, 1, 2 do
          table.insert(gear, {{pos=vec.add(_V(1.5*side, 0, -0.8), _V(0, nose.y, 0)),
              stiffness=vi:get_emptymass()*62.5, damping=2.4e4*math.sin(30*RAD), mu=0.9, mu_lng=0.05}})
        end""",
    "framework.lua": f"""
        local Class, util = require("Class"), require "lib.util"
        local Plane = Class.extend("Plane", VesselClass)
        local EMPTY = 2400
        local gear = {{{LUA_ROWS}}}
        for i = 1, util.engine_count() do Plane.engines[i] = util.engine(i) end
        local label = string.format("%s %d", util.name, util.version + 1):upper()
        for _, light in ipairs(util.lights) do light:off() end
        function Plane:clbk_poststep(t) while self:busy() do end end
        function Plane:clbk_setclasscaps(cfg)
          self:set_emptymass(EMPTY); self:set_pmi(_V(4, 5, 2))
          self:create_thruster({{pos=_V(0, 0, -3), dir=_V(0, 0, 1), maxth0=thrust}})
          self:lower()
        end
        function Plane:lower() self:set_touchdownpoints(gear) end
        register_vesselclass(Plane)""",
    "script.cfg": f"--[[\nModule = ScriptVessel\nMass = 2400 ; kg\nInertia = 4 5 2\nEND_PARSE\n--]]\n"
    f"function clbk_setclasscaps()\n local gear = {{{LUA_ROWS}}}\n vi:set_touchdownpoints(gear)\nend",
    "plain.cpp": f"static TOUCHDOWNVTX tdvtx[3] = {{{CPP_ROWS}}};\n{CPP_CAPS}",
    "snippet.cpp": f"SetEmptyMass(2400.0f);\nSetPMI(_V(4, 5, 2));\nTOUCHDOWNVTX td[] = {{{CPP_ROWS}}};\n"
    "SetTouchdownPoints(td, sizeof(td) / sizeof(td[0]));",
    "vector.cpp": f"const std::vector<TOUCHDOWNVTX> gear = {{{CPP_ROWS}}};\n{CPP_CAPS}",
    "header.cpp": """
        #include "Orbitersdk.h"
        #include "SPECS.H"
        /* static TOUCHDOWNVTX old[1] = { {_V(0,0,0), 1, 1, 1, 1} }; */
        #if 0
        static TOUCHDOWNVTX older[1] = { {_V(0,0,0), 1, 1, 1, 1} };
        #endif
        static const DWORD ntdvtx = 3;
        static TOUCHDOWNVTX tdvtx[ntdvtx] = {
            {(NOSE), 60000.0f, sqrt(36e6), GRIP, 1/2 + 0.05}, // 1/2 is 0
            {{-TRACK, NOSE.y, -0.8}, MAIN(2), 2.4e4 * sin(30 * RAD), GRIP, .05},
            {_V(TRACK, Specs::DROP, -0.8), (double)MAIN(2), 1.2e4, GRIP /* across */, 5e-2},
        };
        DLLCLBK VESSEL *ovcInit(OBJHANDLE h, int model) { return new Plane(h, model); }
        void Plane::clbkSetClassCaps(FILEHANDLE cfg) {
            SetEmptyMass(EMPTY_MASS); SetPMI(PMI); SetTouchdownPoints(tdvtx, ntdvtx);
        }""",
    "indexed.cpp": """
        static double spring(double load, double travel = 0.1) { return load / travel; }
        void Plane::clbkSetClassCaps(FILEHANDLE cfg) {
            SetEmptyMass(2400); SetPMI(_V(4, 5, 2));
            TOUCHDOWNVTX td[3];
            td[0] = {_V(0, -1.2, 3), spring(6000), 6e3};
            for (int i = 1; i < 3; i++) {
                td[i].pos = _V(i == 1 ? -1.5 : 1.5, 0, -0.8);
                td[i].pos.y -= 1.2;
                td[i].stiffness = GetEmptyMass() * 62.5;
                td[i].damping = td[i].stiffness * 0.08;
            }
            for (auto &point : td) { point.mu = 0.9; point.mu_lng = 0.05; }
            SetTouchdownPoints(td, 3);
        }""",
    "hull.cfg": "; a vessel\nMASS = 2400\ninertia=4 5 2\nCollisionHull = Hulls\\Gear\n",
}
BESIDE = {
    "specs.h": """
        #pragma once
        #define GRIP 0.9
        #define HALF 1 + 0.5
        #define TRACK (HALF)
        #define MAIN(n) ((n) * \\
                         7.5e4)
        const double EMPTY_MASS = 2400.0;
        const VECTOR3 NOSE = {0, -1.2, 3}, PMI = _V(4, 5, 2);
        namespace Specs { constexpr double DROP = NOSE.y; }""",
    "gear.dat": "3\n" + "".join(f"{x} {y} {z} {k} {c} {mu} {lng}\n" for (x, y, z), k, c, mu, lng in TRICYCLE),
}


def lua_table(rows, mass=2400):
    lines = (
        f"{{pos=_V{place}, stiffness={k}, damping={c}, mu={mu}, mu_lng={lng}}},"
        for place, k, c, mu, lng in rows
    )
    return f"vi:set_emptymass({mass})\nvi:set_pmi(_V(4, 5, 2))\ngear = {{\n" + "\n".join(lines) + "\n}\n"


def written(folder, name, text):
    for other, content in {**BESIDE, name: text}.items():
        (folder / other).write_text(content, encoding="utf-8")
    return folder / name
