// A flat plain, or (SHAPED) one level of shaped ground. Its heights are the ones that the physics gave.
uniform mat4 clip_from_offset;
uniform mat3 ground_axes;
uniform vec3 anchor;  // in the ground's axes, from the eye
uniform vec3 placing;  // the mesh's middle from the anchor, and its size
in vec4 corner;  // x, y, the height, and the next level's height
out vec3 offset;  // in the ground's axes
invariant gl_Position;  // the part with the shadow is drawn first, and must hide its twin
#ifdef NEAR
uniform mat4 shadow_from_offset;
out vec2 shadow_uv;
#endif
#ifdef SHAPED
uniform vec2 vehicle;  // from the anchor
uniform vec2 blend;  // the distances from it between which this level becomes the next
uniform vec3 shading_size;
uniform float reach;  // from its middle to its rim
out vec3 shading_place;  // in texels, and the share of the next level
#else
uniform vec2 y_span;  // from the anchor: only this much of the plain is drawn
#endif

void main() {
    vec3 place = vec3(corner.xy * placing.z + placing.xy, corner.z);
#ifdef SHAPED
    vec2 away = abs(place.xy - vehicle);
    float next = clamp((max(away.x, away.y) - blend.x) / (blend.y - blend.x), 0.0, 1.0);
    place.z = corner.z * (1.0 - next) + corner.w * next;
    shading_place = vec3(0.5 * (shading_size.xy + corner.xy / reach * (shading_size.xy - 1.0)), next);
#else
    place.y = clamp(place.y, y_span.x, y_span.y);
#endif
    offset = anchor + place;
    vec4 world = vec4(ground_axes * offset, 1.0);
#ifdef NEAR
    shadow_uv = (shadow_from_offset * world).xy * 0.5 + 0.5;
#endif
    gl_Position = clip_from_offset * world;
}
