"""Each scene's 3D view at the quality chosen for software, beside MuJoCo's offscreen renderer.

MuJoCo draws the same solids from the same eye, with a floor, a sky and a shadow map of the same size.
Our frame also holds the trails and effects, and the work of making its list of shapes.
"""

import math
import os
from collections.abc import Callable, Iterator

import numpy as np
from frames import MOMENTS, SIZE, bench_graphics, lab_at
from harness import Result, median_times, require

from kinelab.app.frames.frame import Frame
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import QUALITIES
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.composing import compose
from kinelab.app.views.shapes import Solid

LOW = QUALITIES["low"]
FRAMES = 3  # in each timed turn


def numbers(values: np.ndarray) -> str:
    return " ".join(f"{value:.6g}" for value in np.ravel(values))


def mujoco_scene(frame: Frame) -> str:
    eye, centre = frame.eye, frame.picture.subject * (1, 1, 0)
    meshes, geoms = [], []
    for index, solid in enumerate(s for s in frame.picture.shapes if isinstance(s, Solid) and not s.ghost):
        corners = solid.mesh.vertices[:, :3] @ solid.axes.T + solid.position - centre
        faces = " ".join(map(str, solid.mesh.indices.ravel()))
        meshes.append(f'<mesh name="m{index}" inertia="shell" vertex="{numbers(corners)}" face="{faces}"/>')
        geoms.append(f'<geom type="mesh" mesh="m{index}" contype="0" conaffinity="0"/>')
    extent = max(float(np.linalg.norm(eye.position - frame.picture.subject)), eye.position[2])
    field = 2 * math.degrees(math.atan(eye.tangents[1]))
    return f"""<mujoco>
      <statistic extent="{extent}"/>
      <visual><global offwidth="{SIZE[0]}" offheight="{SIZE[1]}"/><map zfar="100"/>
        <quality shadowsize="{LOW.shadow_size}" offsamples="{LOW.samples}"/></visual>
      <asset>{"".join(meshes)}
        <texture type="skybox" builtin="gradient" rgb1=".4 .6 .9" rgb2="1 1 1" width="256"/>
        <texture name="floor" type="2d" builtin="checker" width="256" height="256"/>
        <material name="floor" texture="floor" texrepeat="20 20"/></asset>
      <worldbody><light directional="true" dir="0 .7 -.7" castshadow="true"/>
        <geom type="plane" size="{60 * extent} {60 * extent} {120 * extent}" material="floor"/>
        {"".join(geoms)}
        <camera name="eye" pos="{numbers(eye.position - centre)}" xyaxes="{numbers(eye.axes[:2])}"
          fovy="{field}"/>
      </worldbody></mujoco>"""


def mujoco_frames(frame: Frame) -> tuple[Callable[[], None], Callable[[], None]]:
    """A job that draws frames, and one that closes the renderer."""
    os.environ.setdefault("MUJOCO_GL", "egl")
    import mujoco
    from OpenGL import GL

    model = mujoco.MjModel.from_xml_string(mujoco_scene(frame))
    data, renderer = mujoco.MjData(model), mujoco.Renderer(model, SIZE[1], SIZE[0])
    mujoco.mj_forward(model, data)
    renderer.update_scene(data, "eye")
    require(renderer.render().std() > 5, "MuJoCo draws something")

    def draw() -> None:
        renderer._gl_context.make_current()
        for _ in range(FRAMES):  # as ours, without reading the pixels back
            renderer.update_scene(data, "eye")
            mujoco.mjr_render(renderer._rect, renderer.scene, renderer._mjr_context)
            GL.glFinish()

    return draw, renderer.close


def measure() -> Iterator[Result]:
    graphics = bench_graphics()
    renderer, canvas = Renderer(graphics), Canvas(graphics, SIZE, LOW.samples)
    for scene, seconds in MOMENTS.items():
        with lab_at(scene, seconds, forecast=False) as lab:

            def composed(lab=lab) -> Frame:
                return compose(lab, lab.snapshot.run.moment(lab.tick), SIZE[0] / SIZE[1])

            def ours() -> None:
                with graphics.context:
                    for _ in range(FRAMES):
                        frame = composed()
                        renderer.draw(canvas, (0, 0, *SIZE), frame.picture, frame.eye, LOW, 1.0)
                        graphics.finish()

            theirs, close = mujoco_frames(composed())
            our_time, their_time = (time / FRAMES for time in median_times(ours, theirs, rounds=20))
            close()
            yield Result(f"{scene}, 3D view", our_time, "MuJoCo's renderer", their_time, faster=1 / 0.65)
