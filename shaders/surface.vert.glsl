// The sea or the ground: a disc out to the horizon, or (NEAR) the patch round the vehicle with its shadow.
uniform mat4 clip_from_offset;
uniform mat3 ground_axes;
uniform vec3 centre;  // in the ground's axes, from the eye
uniform vec2 extent;  // metres a unit of the mesh
uniform float per_visibility;
uniform float depth_floor;
uniform vec3 coarse;
uniform vec3 middling;
in vec3 place;
out vec3 offset;  // in the ground's axes
out vec4 air;
out float sunlight;
// For plain ground: the displayed colour as a straight line in the pattern's, exact at a middling one.
out vec2 pattern_uv;
out float contrast;
out vec3 haze_light;
#ifdef NEAR
uniform mat4 shadow_from_offset;
out vec2 shadow_uv;
#endif

void main() {
    offset = centre + place * vec3(extent, 0.0);
    vec3 world = ground_axes * offset;
    sunlight = max(dot(ground_axes[2], SUN), 0.0);
    air = vec4(sky(normalize(world).z), haze(length(offset) * per_visibility));
#ifdef NEAR
    shadow_uv = (shadow_from_offset * vec4(world, 1.0)).xy * 0.5 + 0.5;
#else
    air.a = max(air.a, smoothstep(0.3, 1.0, length(place.xy)));
#endif
    vec3 light = SKY_LIGHT + SUN_LIGHT * sunlight;
    vec3 shown = display(mix(middling * middling * light, air.rgb, air.a));
    pattern_uv = coarse.xy + offset.xy * coarse.z;
    contrast = (1.0 - air.a) * middling.g * light.g / shown.g;
    haze_light = shown - contrast * middling;
    gl_Position = clip_from_offset * vec4(world, 1.0);
    // The sea is laid at the back, so that a hull under it can be drawn over it.
    if (depth_floor > 0.0) gl_Position.z = gl_Position.w * depth_floor;
}
