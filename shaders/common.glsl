// Light and air, put before every other shader. Colours are linear until `display`.
// Places are offsets from the eye, in world axes.

const vec3 SUN = vec3(SUN_DIRECTION);
const vec3 SUN_LIGHT = vec3(1.0, 0.93, 0.82);
const vec3 SKY_LIGHT = vec3(0.27, 0.33, 0.43);  // on level ground
const vec3 HORIZON = vec3(0.66, 0.76, 0.86);
const vec3 ZENITH = vec3(0.075, 0.23, 0.62);

// For an eye without perspective: its gaze, and the depth at which everything seems to be. Otherwise w is 0.
uniform vec4 parallel;

// The direction in which the eye sees a place.
vec3 sight(vec3 offset) {
    return parallel.w > 0.0 ? parallel.xyz : normalize(offset);
}

// Rolls highlights off, then encodes as sRGB to within 2%, with a square root in place of a power.
vec3 display(vec3 light) {
    vec3 c = min(light - 0.25 * max(light - 0.6, 0.0) * min(light, 2.0), 1.0);
    return 1.138 * sqrt(max(c, 0.0)) - 0.138 * c;
}

vec3 sky(float rise) {
    float low = 1.0 - clamp(rise, 0.0, 1.0);
    float band = low * low;
    band *= band;
    return mix(ZENITH, HORIZON, band * (0.55 + 0.45 * band * band));
}

// The share of a surface's light that the air replaces with its own.
float haze(float distance_over_visibility) {
    return distance_over_visibility / (1.0 + distance_over_visibility);
}
