// What is painted on the ground. It is only colour: the grip and the shape are the same on grass and asphalt.
struct Spot {
    vec2 at;  // m, in the ground's axes
    vec2 blur;  // the size of a pixel there
    vec2 grain;  // about 0: of stone, and of grass
    vec2 patches;  // about 0: broad, and small
    float steepness;
};

const vec3 PAINT = vec3(0.9, 0.9, 0.87);

// The share of a pixel of this size in which a distance is below 0.
float inside(float gap, float blur) {
    return clamp(0.5 - gap / blur, 0.0, 1.0);
}

float line(float gap, float width, float blur) {
    return clamp((0.5 * (width + blur) - abs(gap)) / blur, 0.0, min(width / blur, 1.0));
}

// Stripes that cover a share of each period, and from afar melt into their mean.
float stripes(float at, float period, float share, float blur) {
    float gap = abs(fract(at / period - 0.5 * share + 0.5) - 0.5) * period;
    return clamp(share + (0.5 * share * period - gap) / blur, 0.0, 1.0);
}

vec3 grass(Spot spot) {
    vec3 green = vec3(0.39, 0.5, 0.25) + vec3(0.3, 0.16, 0.1) * spot.patches.x;
    return green * (1.0 + 0.5 * spot.grain.y + 0.22 * spot.patches.y);
}

vec3 asphalt(Spot spot) {
    return vec3(0.41, 0.415, 0.43) * (1.0 + 0.3 * spot.grain.x + 0.13 * spot.patches.y + 0.1 * spot.patches.x);
}

#ifdef ROAD
// An endless straight, whose right lane is centred on y = 0. Every 400 m an oval leaves it, round a skid pad.
vec3 site(Spot spot) {
    vec2 at = vec2((fract(spot.at.x / 400.0 + 0.5) - 0.5) * 400.0, spot.at.y);
    vec2 from_oval = vec2(max(abs(at.x) - 65.0, 0.0), at.y - 46.8);
    float straight = abs(at.y - 1.8), oval = abs(length(from_oval) - 45.0);
    float centre = min(straight, oval), pad = length(at - vec2(-30.0, 42.0));
    float link = max(abs(at.x + 30.0), abs(at.y - 46.8) - 41.4);
    float edge = min(min(centre, link) - 3.6, pad - 24.0);  // how far outside the paving
    float blur = fwidth(edge) + 1e-5;

    // Stripes are counted along whichever axis the edge follows.
    bool turned = edge < straight - 3.61 && abs(dot(vec2(dFdx(edge), dFdy(edge)), vec2(dFdy(at.x), -dFdx(at.x))))
        < abs(dot(vec2(dFdx(edge), dFdy(edge)), vec2(dFdy(at.y), -dFdx(at.y))));
    vec2 along = turned ? vec2(at.y, spot.blur.y) : vec2(at.x, spot.blur.x);

    float worn = max(1.0 - abs(abs(straight - 1.8) - 0.7) * 2.4, 0.0) * step(straight, 3.6);
    vec3 road = asphalt(spot) * (1.0 - 0.07 * worn);
    float paint = line(edge + 0.2, 0.12, blur);
    paint += line(centre, 0.12, fwidth(centre) + 1e-5) * stripes(along.x, 5.0, 0.5, along.y);
    paint += line(abs(pad - 15.0) - 5.0, 0.2, fwidth(pad) + 1e-5);
    road = mix(road, PAINT, paint * (0.85 + 0.5 * spot.grain.x));

    vec3 kerb = mix(PAINT, vec3(0.76, 0.22, 0.18), stripes(along.x, 2.0, 0.5, along.y)) * (0.96 + 0.2 * spot.grain.x);
    vec3 verge = grass(spot) * (0.97 + 0.06 * stripes(at.y, 5.0, 0.5, spot.blur.y + 0.2));
    return mix(mix(verge, kerb, inside(edge - 0.4, blur)), road, inside(edge, blur));
}
#endif

#ifdef RUNWAY
uniform float runway_half_width;

// An endless runway of 5 m slabs along y = 0, with aiming marks every 400 m.
vec3 site(Spot spot) {
    vec2 at = vec2((fract(spot.at.x / 400.0 + 0.5) - 0.5) * 400.0, abs(spot.at.y));
    float edge = at.y - runway_half_width, across = at.y / runway_half_width;
    vec2 slab = floor(vec2(at.x, spot.at.y) / 5.0 + vec2(0.0, 0.5));
    vec2 joint = (fract(vec2(at.x, spot.at.y) / 5.0 + vec2(0.5, 0.0)) - 0.5) * 5.0;
    float tone = (fract(slab.x * slab.y * 0.377 + dot(slab, vec2(0.618, 0.29))) - 0.5) / (1.0 + spot.blur.x);
    float joints = max(line(joint.x, 0.04, spot.blur.x), line(joint.y, 0.04, spot.blur.y));
    vec3 paving = asphalt(spot) * vec3(1.3, 1.27, 1.19) * (1.0 + 0.06 * tone - 0.3 * joints);

    float paint = line(edge + 0.6, 0.45, spot.blur.y);
    paint += line(at.y, 0.45, spot.blur.y) * stripes(at.x + 15.0, 50.0, 0.6, spot.blur.x);
    paint += line(across - 0.55, 0.22, spot.blur.y / runway_half_width) * line(at.x - 25.0, 30.0, spot.blur.x);
    paving = mix(paving, PAINT, paint * (0.85 + 0.5 * spot.grain.x));
    vec3 verge = grass(spot) * (0.97 + 0.06 * stripes(at.y, 12.0, 0.5, spot.blur.y + 0.3));
    return mix(mix(verge, asphalt(spot), inside(edge - 1.5, spot.blur.y)), paving, inside(edge, spot.blur.y));
}
#endif

#ifdef TERRAIN
// Grass, which wears to earth on slopes and to rock on the steepest.
vec3 site(Spot spot) {
    float bare = spot.steepness + 0.5 * spot.patches.y + 0.3 * spot.patches.x + 0.25 * spot.grain.y;
    vec3 soil = mix(vec3(0.56, 0.49, 0.36), vec3(0.52, 0.51, 0.49), smoothstep(0.5, 0.8, bare));
    return mix(grass(spot), soil * (1.0 + 0.35 * spot.grain.x), smoothstep(0.2, 0.45, bare));
}
#endif

#ifdef MOON
const vec3 SHADOW_TAKES = vec3(0.8);

vec3 site(Spot spot) {
    float tone = 0.22 * spot.grain.x + 0.3 * spot.grain.y + 0.3 * spot.patches.x + 0.3 * spot.patches.y;
    return vec3(0.57, 0.565, 0.55) * (1.0 + tone);
}
#else
const vec3 SHADOW_TAKES = vec3(0.52, 0.48, 0.4);  // the blue of the sky is left
#endif
