uniform vec4 tint;
uniform vec4 ground;  // its normal, and the eye's height over it
in vec3 offset;
in vec3 facing;
out vec4 pixel;

void main() {
#ifdef BURIED
    if (dot(vec4(offset, 1.0), ground) > 0.0) discard;
#endif
    float edge = 1.0 - abs(dot(sight(offset), normalize(facing)));
    float cover = min(tint.a * (0.45 + 1.8 * edge * edge), 1.0);
    pixel = vec4(tint.rgb * cover, cover);
}
