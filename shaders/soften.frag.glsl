// Blurs a silhouette into a shadow with a penumbra, on a golden-angle spiral of taps.
uniform sampler2D silhouette;
in vec2 uv;
out vec4 pixel;

#ifdef DETAIL
const int TAPS = 24;
#else
const int TAPS = 6;
#endif

void main() {
    float cover = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 spread = vec2(cos(2.4 * tap), sin(2.4 * tap)) * sqrt((tap + 0.5) / TAPS);
        cover += textureLod(silhouette, uv + spread * 0.012, 0.0).r;
    }
    vec2 margin = min(uv, 1.0 - uv);
    pixel = vec4(cover / TAPS * step(0.012, min(margin.x, margin.y)));
}
