uniform sampler2D small;
in vec2 uv;
out vec4 pixel;

void main() {
    pixel = texture(small, uv);
}
