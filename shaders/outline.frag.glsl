// The edge of the silhouette in the mask's red, kept off the real solids in its green.
uniform sampler2D mask;
uniform vec2 points;  // the size of the view
uniform vec4 tint;
uniform bool dashed;
in vec2 uv;
out vec4 pixel;

void main() {
    vec2 reach = vec2(1.4, 0.5);  // in points: four taps on a tilted square smooth an edge at any angle
    vec2 one = reach / points, other = vec2(-reach.y, reach.x) / points;
    vec2 a = textureLod(mask, uv + one, 0.0).rg, b = textureLod(mask, uv - one, 0.0).rg;
    vec2 c = textureLod(mask, uv + other, 0.0).rg, d = textureLod(mask, uv - other, 0.0).rg;
    vec2 mean = 0.25 * (a + b + c + d);
    float cover = min(5.5 * mean.r * (1.0 - mean.r), 1.0);
    if (dashed) {  // counted along whichever axis the edge follows
        vec2 slope = abs(one * (a.r - b.r) + other * (c.r - d.r)) * points;
        cover *= step(fract((slope.x > slope.y ? uv.y * points.y : uv.x * points.x) / 9.0), 0.62);
    }
    // A dark inner rim shows it against a sky or a hull of its own colour.
    vec3 ink = tint.rgb * (1.0 - 0.75 * smoothstep(0.62, 0.8, mean.r));
    if (cover == 0.0 || textureLod(mask, uv, 0.0).g > 0.1) discard;  // a thin strut slips between the taps
    cover *= tint.a * max(1.0 - 2.0 * mean.g, 0.0);
    pixel = vec4(ink * cover, cover);
}
