// Ribbons, puffs and veils share one vertex format, so that any run of them is a single draw.
uniform mat4 clip_from_offset;
uniform mat3 eye_axes;  // columns: right, up and backward
uniform float metres_a_pixel;  // at a depth of 1
in vec3 place;
in vec3 tangent;  // along a ribbon; 0 for a puff or a triangle
in vec2 corner;  // −1 to 1 across the shape
in vec4 size;  // half a width in metres, the least in pixels, a count of dashes, and 1 to glow
in vec4 colour;
out vec2 across;
out vec4 tint;
out vec3 style;  // the sharpness of the edge, the count of dashes, and the glow

void main() {
    float depth = parallel.w > 0.0 ? parallel.w : max(-dot(place, eye_axes[2]), 0.0);
    float least = size.y * metres_a_pixel * depth;
    float reach = max(size.x, least);
    vec3 side = cross(tangent, parallel.w > 0.0 ? parallel.xyz : place);
    bool ribbon = dot(side, side) > 0.0;
    vec3 spread = ribbon ? normalize(side) * corner.x : eye_axes * vec3(corner, 0.0);
    across = corner;
    tint = colour;
    // A ribbon that passes close by would fill the view, so it thins out instead.
    if (ribbon) tint.a *= 1.0 - smoothstep(0.012, 0.05, size.x / max(depth, 1e-6));
    style = vec3(ribbon ? 1.6 : 1.0, size.zw);
    gl_Position = clip_from_offset * vec4(place + spread * reach, 1.0);
}
