uniform mat4 clip_from_offset;
uniform mat4 offset_from_mesh;
in vec3 position;
in vec3 normal;
in vec4 finish;  // the colour, already linear, and the gloss
out vec3 offset;
out vec3 facing;
out vec4 material;
#ifdef TEXTURED
in vec2 skin_place;
out vec2 skin_uv;
#endif
#ifdef CORNERS
#include shading.glsl
uniform bool two_sided;
out vec3 corner_light;
#endif

void main() {
    mat3 axes = mat3(offset_from_mesh);
    offset = (offset_from_mesh * vec4(position, 1.0)).xyz;
    // The axes are at right angles, so dividing by their squared lengths gives the inverse transpose.
    facing = normalize(axes * (normal / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
    material = finish;
#ifdef CORNERS
    corner_light = shade(offset, two_sided ? faceforward(facing, sight(offset), facing) : facing, material, 1.0);
#ifdef DRY
    corner_light = display(corner_light);  // no water or texture will change it
#endif
#endif
#ifdef TEXTURED
    skin_uv = skin_place;
#endif
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
