uniform vec4 tint;
in vec3 offset;
in vec3 facing;
out vec4 pixel;

void main() {
    float edge = 1.0 - abs(dot(normalize(offset), normalize(facing)));
    float cover = min(tint.a * (0.45 + 1.8 * edge * edge), 1.0);
    pixel = vec4(tint.rgb * cover, cover);
}
