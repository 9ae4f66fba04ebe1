#include land_air.glsl
uniform mat4 clip_from_offset;
uniform mat3 ground_axes;
uniform vec3 anchor;  // in the ground's axes, from the eye
uniform float size;
uniform float sight_range;
in vec3 foot;
in vec3 part;
in vec3 tint;
out vec3 shown;

void main() {
    vec3 place = anchor + foot * size;
    float kept = 1.0 - smoothstep(0.7, 1.0, abs(place.x) / sight_range);
    vec3 offset = ground_axes * place + part * kept;
    shown = through_air(tint, offset);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
