// Textures that tile, drawn once at start-up so that no frame pays for their sums.
uniform int subject;  // 0 noise, 1 apron, 2 country, 3 grain
in vec2 uv;
out vec4 pixel;

const float TAU = 6.2831853;

float dice(vec2 cell, float period) {
    uvec2 c = uvec2(mod(cell, period));
    uint h = c.x * 374761393u + c.y * 668265263u + uint(period) * 2246822519u;
    h = (h ^ (h >> 13u)) * 1274126177u;
    return float((h ^ (h >> 16u)) & 65535u) / 65535.0;
}

float blobs(vec2 at, float period) {
    vec2 cell = floor(at * period), f = fract(at * period);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(dice(cell, period), dice(cell + vec2(1, 0), period), f.x),
               mix(dice(cell + vec2(0, 1), period), dice(cell + vec2(1, 1), period), f.x), f.y);
}

float clouds(vec2 at, float period, int octaves) {
    float sum = 0.0, weight = 0.5, total = 0.0;
    for (int octave = 0; octave < octaves; octave++, period *= 2.0, weight *= 0.55) {
        sum += weight * blobs(at + 0.37 * octave, period);
        total += weight;
    }
    return sum / total;
}

// Red and green: the slopes of ripples. Blue: cloud. Alpha: grain.
vec4 noise() {
    vec2 slope = vec2(0.0);
    for (int wave = 0; wave < 48; wave++) {
        float heading = 0.5 + 2.6 * (dice(vec2(wave, 1), 64.0) - 0.5);
        vec2 cycles = round(vec2(cos(heading), sin(heading)) * 3.0 * pow(1.066, float(wave)));
        slope += normalize(cycles) * cos(TAU * (dot(cycles, uv) + dice(vec2(wave, 2), 64.0)));
    }
    return vec4(0.5 + slope * 0.034, clouds(uv, 5.0, 6), clouds(uv, 16.0, 4));
}

float ruled(float at, float count, float half_width) {
    float gap = abs(fract(at * count + 0.5) - 0.5) / count;
    return 1.0 - smoothstep(half_width - 0.0005, half_width + 0.0005, gap);
}

// 10 m of concrete: a joint every metre, and a painted line at every ten.
vec3 apron() {
    float tone = 0.57 + 0.035 * dice(floor(uv * 10.0), 10.0) + 0.08 * (clouds(uv, 6.0, 5) - 0.5);
    vec3 c = vec3(1.0, 0.985, 0.95) * (tone + 0.03 * (dice(floor(uv * 512.0), 512.0) - 0.5));
    c *= 1.0 - 0.2 * max(ruled(uv.x, 10.0, 0.0009), ruled(uv.y, 10.0, 0.0009));
    return mix(c, vec3(0.88, 0.87, 0.82), 0.85 * max(ruled(uv.x + 0.5, 1.0, 0.005), ruled(uv.y + 0.5, 1.0, 0.005)));
}

// 8 km of farmland: hedged fields, woods and lakes.
vec3 country() {
    vec2 at = uv + 0.028 * vec2(blobs(uv, 5.0), blobs(uv + 0.5, 5.0));
    vec2 plot = at * 20.0;
    plot.x += dice(vec2(floor(plot.y), 3), 20.0);
    float shape = dice(floor(plot), 20.0);
    vec2 split = shape < 0.3 ? vec2(2, 1) : shape < 0.55 ? vec2(1, 2) : shape < 0.75 ? vec2(2, 2) : vec2(1, 1);
    vec2 field = floor(plot * split) / split * 2.0;
    float crop = dice(field, 40.0);
    vec3 c = mix(vec3(0.36, 0.47, 0.27), vec3(0.50, 0.56, 0.31), dice(field + 7.0, 40.0));
    c = crop > 0.8 ? vec3(0.68, 0.63, 0.40) : crop > 0.7 ? vec3(0.53, 0.46, 0.35) : c;
    vec2 edge = (0.5 - abs(fract(plot * split) - 0.5)) / split;
    c = mix(vec3(0.27, 0.36, 0.23), c, 0.35 + 0.65 * smoothstep(0.005, 0.03, min(edge.x, edge.y)));
    float wild = clouds(uv, 7.0, 5);
    c = mix(c, vec3(0.21, 0.33, 0.21) * (0.8 + 0.4 * blobs(uv, 400.0)), smoothstep(0.61, 0.62, wild));
    return mix(c, vec3(0.27, 0.43, 0.55), 1.0 - smoothstep(0.255, 0.262, wild));
}

// Red: 4 m of stone or grass. Green: 80 m of their patches.
vec2 grain() {
    float close = 0.42 * dice(floor(uv * 256.0), 256.0) + 0.58 * clouds(uv, 24.0, 3);
    return vec2(close, 0.6 * clouds(uv, 5.0, 3) + 0.4 * clouds(uv, 37.0, 2));
}

void main() {
    if (subject == 3) pixel = vec4(grain(), 0.0, 1.0);
    else pixel = subject == 0 ? noise() : vec4(subject == 1 ? apron() : country(), 1.0);
}
