// A sheet of water, of which less and less of the pattern is left as it thins: ropes, and then drops.
uniform sampler2D drops;  // red: the order in which places tear. Green: billows
in vec4 sheet;
in vec3 shown;
out vec4 pixel;

void main() {
    vec2 pattern = texture(drops, sheet.xy).rg;
    float torn = clamp((pattern.r + sheet.z - 1.0) * 2.6, 0.0, 1.0) * min(0.6 + 0.4 * sheet.z, 0.95);
    float cover = torn + (1.0 - torn) * sheet.w * sheet.z * (0.25 + pattern.g);
    pixel = vec4(shown * (0.84 + 0.2 * pattern.g), 1.0) * clamp(cover, 0.0, 1.0);
}
