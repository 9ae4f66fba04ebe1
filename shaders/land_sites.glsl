// What is painted on the ground. It is only colour: the grip and the shape are the same on grass and asphalt.
struct Spot {
    vec2 at;  // m, in the ground's axes
    vec2 sharp;  // pixels in a metre, along each
    float grain;  // these two vary about 0
    float patches;
    float steepness;
};

const vec3 PAINT = vec3(0.9, 0.9, 0.87);

// The share of a pixel in which a distance is below 0. `sharp` is the pixels in a metre.
float inside(float gap, float sharp) {
    return clamp(0.5 - gap * sharp, 0.0, 1.0);
}

float line(float gap, float width, float sharp) {
    return inside(abs(gap) - 0.5 * width, sharp) * clamp(1.5 * width * sharp, 0.0, 1.0);
}

// Stripes that cover half of each period, and from afar melt into their mean.
float stripes(float at, float period, float sharp) {
    return inside(abs(fract(at / period + 0.25) - 0.5) - 0.25, sharp * period);
}

vec3 grass(Spot spot) {
    return (vec3(0.39, 0.5, 0.26) + vec3(0.46, 0.3, 0.16) * spot.patches) * (1.0 + 0.5 * spot.grain);
}

float asphalt(Spot spot) {
    return 1.0 + 0.26 * spot.grain + 0.2 * spot.patches;
}

#ifdef ROAD
// An endless straight, whose right lane is centred on y = 0. Every 400 m an oval leaves it, round a skid pad.
vec3 site(Spot spot) {
    float straight = abs(spot.at.y - 1.8);
    float centre = straight, edge = straight - 3.6;  // how far from the centre line, and outside the paving
    float sharp = spot.sharp.y, paint = 0.0;
    vec2 along = vec2(spot.at.x, spot.sharp.x);
#ifndef STRAIGHT
    vec2 at = vec2((fract(spot.at.x / 400.0 + 0.5) - 0.5) * 400.0, spot.at.y);
    vec2 from_oval = abs(vec2(max(abs(at.x) - 65.0, 0.0), at.y - 46.8)), from_pad = abs(at - vec2(-30.0, 42.0));
    float oval = abs(length(from_oval) - 45.0), pad = length(from_pad);
    float link = max(from_pad.x, from_oval.y - 41.4);
    edge = min(min(min(straight, oval), link) - 3.6, pad - 24.0);
    centre = at.y < 5.4 ? straight : oval;
    // Stripes are counted along whichever axis the edge follows, and lines blur along the other.
    bool turned = pad < 25.0 ? from_pad.x > from_pad.y || link < 4.0 : link < 4.0 && from_oval.y < 41.0 || from_oval.x > from_oval.y;
    turned = turned && at.y > 5.4;
    along = turned ? vec2(at.y, spot.sharp.y) : along;
    sharp = turned ? spot.sharp.x : sharp;
    paint = line(abs(pad - 15.0) - 5.0, 0.2, sharp);
#endif
    // The kerb and the centre line are never in one pixel, and nor are the two lines, so each pair shares its sums.
    bool middle = centre < 1.5;
    float striped = stripes(along.x, middle ? 5.0 : 2.0, along.y);
    paint += line(middle ? centre : edge + 0.2, 0.12, sharp) * (middle ? striped : 1.0);
    float worn = 0.07 * clamp(1.0 - 2.4 * abs(abs(straight - 1.8) - 0.7), 0.0, 1.0);  // by the wheels
    vec3 road = mix(vec3(0.41, 0.415, 0.43), PAINT, 0.85 * paint) * (asphalt(spot) - worn);
    vec3 kerb = mix(PAINT, vec3(0.74, 0.24, 0.2), striped) * (0.95 + 0.2 * spot.grain);
    return mix(mix(grass(spot), kerb, inside(edge - 0.4, sharp)), road, inside(edge, sharp));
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
    float tone = (fract(slab.x * slab.y * 0.377 + dot(slab, vec2(0.618, 0.29))) - 0.5) * clamp(spot.sharp.x, 0.0, 1.0);
    float joints = max(line(joint.x, 0.04, spot.sharp.x), line(joint.y, 0.04, spot.sharp.y));
    vec3 paving = vec3(0.54, 0.53, 0.51) * (1.0 + 0.06 * tone - 0.3 * joints);

    float paint = line(edge + 0.6, 0.45, spot.sharp.y);
    paint += line(at.y, 0.45, spot.sharp.y) * stripes(at.x + 12.5, 50.0, spot.sharp.x);
    paint += line(across - 0.55, 0.22, spot.sharp.y * runway_half_width) * line(at.x - 25.0, 30.0, spot.sharp.x);
    paving = mix(paving, PAINT, 0.85 * paint);
    paving = mix(vec3(0.4), paving, inside(edge, spot.sharp.y)) * asphalt(spot);
    return mix(grass(spot), paving, inside(edge - 1.5, spot.sharp.y));
}
#endif

#ifdef TERRAIN
// Grass, which wears to earth on slopes and to rock on the steepest.
vec3 site(Spot spot) {
    float bare = spot.steepness + 0.7 * spot.patches + 0.25 * spot.grain;
    vec3 soil = mix(vec3(0.56, 0.49, 0.36), vec3(0.52, 0.51, 0.49), smoothstep(0.5, 0.8, bare));
    return mix(grass(spot), soil * (1.0 + 0.35 * spot.grain), smoothstep(0.2, 0.45, bare));
}
#endif

#ifdef MOON
const vec3 SHADOW_TAKES = vec3(0.8);

vec3 site(Spot spot) {
    return vec3(0.57, 0.565, 0.55) * (1.0 + 0.5 * spot.grain + 0.55 * spot.patches);
}
#else
const vec3 SHADOW_TAKES = vec3(0.52, 0.48, 0.4);  // the blue of the sky is left
#endif
