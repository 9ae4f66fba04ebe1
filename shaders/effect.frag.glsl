in vec2 across;
in vec4 tint;
in vec3 style;
out vec4 pixel;

void main() {
    float inside = clamp((1.0 - dot(across, across)) * style.x, 0.0, 1.0);
    float cover = tint.a * inside * inside * step(fract(style.y), 0.6);
    pixel = vec4(tint.rgb * cover, cover * (1.0 - style.z));
}
