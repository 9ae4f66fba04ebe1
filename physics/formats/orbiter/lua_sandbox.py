"""Runs a script in sandbox.lua, under limits on instructions, time and memory."""

from importlib import resources
from typing import Any

from kinelab.physics.formats.orbiter.lua_failures import MOST_INSTRUCTIONS, MOST_MEMORY, MOST_SECONDS
from kinelab.physics.formats.orbiter.state import VISIBILITIES
from kinelab.physics.formats.orbiter.vessel import CONSTANTS, Definitions, Unevaluated

_CALLS = b"""set_emptymass set_pmi set_size set_surfacefrictioncoeff create_propellantresource
    del_propellantresource clear_propellantresources set_propellantmaxmass add_mesh insert_mesh del_mesh
    clear_meshes set_mesh_visibility_mode shift_mesh shift_meshes shiftCG""".split()


def run_in_sandbox(source: str | None, definitions: Definitions, **plan: Any) -> Any:
    """The report on a script; without one, a function that gives the complaint about a text, if any."""
    from lupa import lua54

    def no_attributes(*_: object) -> str:
        raise AttributeError("Python is out of reach")

    runtime = lua54.LuaRuntime(
        encoding=None,
        source_encoding="utf-8",
        register_eval=False,
        register_builtins=False,
        attribute_filter=no_attributes,
        unpack_returned_tuples=True,
        max_memory=MOST_MEMORY,
    )
    known = {name.encode(): value for name, value in {**CONSTANTS, **definitions}.items()}
    frame, calls = (
        (resources.files(__package__) / f"{name}.lua").read_bytes() for name in ("sandbox", "sandbox_calls")
    )
    sandbox = frame.replace(b"-- include sandbox_calls.lua", calls)

    def plain(value: Any) -> Any:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return (
            {plain(key): plain(item) for key, item in value.items()}
            if lua54.lua_type(value) == "table"
            else value
        )

    try:
        given = (None if source is None else source.encode(), runtime.table_from(known, recursive=True))
        plan |= {"calls": _CALLS, "visibilities": {name.encode(): bit for name, bit in VISIBILITIES.items()}}
        planned = runtime.table_from({name.encode(): item for name, item in plan.items()}, recursive=True)
        result = runtime.execute(sandbox, *given, MOST_INSTRUCTIONS, MOST_SECONDS, planned)
    except (lua54.LuaError, MemoryError) as error:
        cause = (
            f"over {MOST_MEMORY // 2**20} MiB of memory"
            if isinstance(error, MemoryError)
            else plain(error.args[0])
        )
        raise Unevaluated(
            f"the script cannot be run ({str(cause)[:80]})", remedy="paste the table alone"
        ) from None
    return plain(result) if source is not None else lambda text: plain(result(text.encode()))
