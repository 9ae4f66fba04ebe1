// The edge of the silhouette in the mask's red, kept off the real solids in its green.
uniform sampler2D mask;
uniform vec2 points;  // the size of the view
uniform vec4 tint;
uniform bool dashed;
in vec2 uv;
out vec4 pixel;

void main() {
    // Without detail the mask is half size, and its own filtering spreads the edge.
    vec2 here = textureLod(mask, uv, 0.0).rg, mean = here;
#ifdef DETAIL
    vec2 reach = vec2(1.4, 0.5);  // in points: four taps on a tilted square smooth an edge at any angle
    vec2 one = reach / points, other = vec2(-reach.y, reach.x) / points;
    vec2 a = textureLod(mask, uv + one, 0.0).rg, b = textureLod(mask, uv - one, 0.0).rg;
    vec2 c = textureLod(mask, uv + other, 0.0).rg, d = textureLod(mask, uv - other, 0.0).rg;
    mean = 0.25 * (a + b + c + d);
    vec2 slope = abs(one * (a.r - b.r) + other * (c.r - d.r)) * points;
#else
    vec2 slope = abs(vec2(dFdx(mean.r), dFdy(mean.r)));
#endif
    float cover = min(5.5 * mean.r * (1.0 - mean.r), 1.0) * step(here.g + mean.g, 0.1);
    if (cover <= 0.0) discard;  // most pixels, which in software are then spared the blending
    // Dashes are counted along whichever axis the edge follows.
    if (dashed) cover *= step(fract((slope.x > slope.y ? uv.y * points.y : uv.x * points.x) / 9.0), 0.62);
    vec3 ink = tint.rgb;
#ifdef DETAIL
    ink *= 1.0 - 0.75 * smoothstep(0.64, 0.84, mean.r);  // a dark rim shows it against its own colour
#endif
    pixel = vec4(ink, 1.0) * (cover * tint.a);
}
