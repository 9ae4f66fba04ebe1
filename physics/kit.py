"""What a scene's file needs. This module is public; docs/scenes.md describes it.

Most scenes extend `Equations` or `RigidBody`. Both are made of the parts further down, as the built-in
scenes are, and a file may use those directly.
"""

from kinelab.physics import water
from kinelab.physics.authoring.bases import Equations, RigidBody, event, outcome, state, vector_state
from kinelab.physics.authoring.mesh_solids import file_axes, mesh_solid
from kinelab.physics.authoring.vehicle import Vehicle, attitude, mesh_hull, solid_hull
from kinelab.physics.core import (
    contact,
    friction,
    ground,
    orbiter_contact,
    parachute,
    rigid_body,
    road_grids,
    solids,
    stance,
    statics,
    steering,
    stiff_contact,
    struts,
    targets,
    whirl,
)
from kinelab.physics.core.buoyancy import (
    HullTree,
    LastClip,
    build_tree,
    displaced,
    displaced_again,
    pace_of_bags,
)
from kinelab.physics.core.clock import (
    TICK,
    TICKS_PER_SECOND,
    Clock,
    count_substep,
    emit,
    tick_end,
    tick_start,
)
from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.drag import linear_drag, quadratic_drag
from kinelab.physics.core.ground import Ground
from kinelab.physics.core.integrator import (
    IMPLICIT_PACE,
    Implicit,
    Loads,
    largest_rates,
    make_stepper,
    pace_for,
)
from kinelab.physics.core.mesh_repair import Mended, OpenMeshError, mend
from kinelab.physics.core.pull import Pull, pull_loads
from kinelab.physics.core.records import Matrix, Record, Triple, new_record, new_records
from kinelab.physics.core.rigid_body import Body, BodyState, Mass
from kinelab.physics.core.stance import STANCES, standing
from kinelab.physics.core.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Mat,
    Vec,
    across,
    add,
    add_scaled,
    apply,
    apply_transposed,
    as_mat,
    as_vec,
    clamp,
    cross,
    dot,
    limited,
    mat,
    norm,
    product,
    put,
    put_mat,
    rotation_about,
    scale,
    sub,
    transposed,
    unit,
    vec,
)
from kinelab.physics.errors import InputError
from kinelab.physics.spec import body as common
from kinelab.physics.spec import courses, road_params, rows
from kinelab.physics.spec.channels import Channel, Events, channel, vector_channel
from kinelab.physics.spec.declare import choice, flag, integer, number, shortcut, vector
from kinelab.physics.spec.mesh_param import mesh_file
from kinelab.physics.spec.outcomes import PEAK_G, Outcome, Trace, settling_time
from kinelab.physics.spec.params import Group, Param, Params, Values
from kinelab.physics.spec.points import DAMPING_LIMITS, FRICTION_LIMITS, STIFFNESS_LIMITS, Point, point_table
from kinelab.physics.spec.scene import Change, Readout, Scene
from kinelab.physics.spec.ticks import Steps
from kinelab.physics.spec.units import DEGREES, DEGREES_PER_SECOND

# fmt: off
__all__ = [  # noqa: RUF022 (grouped by job)
    # A scene as a class
    "Equations", "RigidBody", "state", "vector_state", "event", "outcome",
    "Vehicle", "attitude", "solid_hull", "mesh_hull",
    # Declaring
    "number", "integer", "vector", "flag", "choice", "shortcut",
    "mesh_file", "point_table", "Group", "Params", "Values",
    "channel", "vector_channel", "Channel", "DEGREES", "DEGREES_PER_SECOND", "common", "InputError",
    "Param", "Point", "DAMPING_LIMITS", "FRICTION_LIMITS", "STIFFNESS_LIMITS",
    # A scene from its parts
    "Scene", "Steps", "Change", "Readout", "Events", "Outcome", "Trace", "PEAK_G", "settling_time",
    "law", "shared_law", "Array", "Record", "Triple", "Matrix", "new_record", "new_records",
    "TICK", "TICKS_PER_SECOND", "Clock", "count_substep", "emit", "tick_start", "tick_end",
    # Laws
    "Body", "BodyState", "Mass", "rigid_body", "Loads", "make_stepper", "pace_for", "largest_rates",
    "Implicit", "IMPLICIT_PACE", "whirl",
    "HullTree", "build_tree", "displaced", "displaced_again", "LastClip", "pace_of_bags", "solids",
    "Mended", "OpenMeshError", "mend", "file_axes", "mesh_solid",
    "Ground", "contact", "friction", "orbiter_contact", "statics", "STANCES", "standing",
    "stance", "stiff_contact", "struts", "rows", "ground", "road_grids", "road_params", "targets", "courses",
    "linear_drag", "quadratic_drag", "Pull", "pull_loads", "steering", "water", "parachute",
    # Vectors as tuples
    "Vec", "Mat", "ZERO", "X_AXIS", "Y_AXIS", "Z_AXIS", "as_vec", "as_mat", "vec", "mat", "put", "put_mat",
    "add", "add_scaled", "sub", "scale", "dot", "cross", "norm", "unit", "across", "limited", "clamp",
    "apply", "apply_transposed", "product", "transposed", "rotation_about",
]
# fmt: on
