uniform vec2 display_size;
in vec2 position;
in vec2 atlas_uv;
in vec4 colour;
out vec2 uv;
out vec4 tint;

void main() {
    uv = atlas_uv;
    tint = colour;
    gl_Position = vec4(vec2(2.0, -2.0) * position / display_size + vec2(-1.0, 1.0), 0.0, 1.0);
}
