// The simulated sea: the physics' own waves, summed at each corner of a grid that is laid out from the eye.
#include weather.glsl
uniform mat4 clip_from_offset;
uniform vec4 waves[128];  // kx, ky, the phase under the eye, and the amplitude
uniform int wave_count;
uniform float close_range;
uniform vec3 sea;  // the eye's height over the mean level, 1 / the surface's deviation, and 1 / its slope's
uniform float per_visibility;
uniform sampler2D noise;
uniform vec3 gusts;  // a texture's place under the eye, and its repeats a metre
uniform vec3 stained;
uniform mat4 shadow_from_offset;
in vec3 place;  // x and y from the eye, and the least haze
in vec4 cell;  // the steps to the next corners, outward and across
out vec3 offset;
out vec3 ray;
out float beyond;  // the distance, over that within which ripples show
out vec4 swell;  // its slopes, its height in deviations, and how near it is to breaking
out vec3 drifting;  // the water's mean place, which ripples and foam keep to; and the gust there
out vec4 air;
out vec4 marks_uv;  // in the stains and in the shadow

void main() {
    vec2 slope = vec2(0.0), sway = vec2(0.0);
    float height = 0.0, crest = 0.0;
    for (int index = 0; index < wave_count; index++) {
        vec4 wave = waves[index];
        // A wave with fewer than five corners to its length would crawl, so it fades out before that.
        float stride = max(abs(dot(wave.xy, cell.xy)), abs(dot(wave.xy, cell.zw)));
        float amplitude = wave.w * clamp(2.25 - stride, 0.0, 1.0);
        float phase = dot(wave.xy, place.xy) + wave.z;
        float rise = amplitude * cos(phase), lean = amplitude * sin(phase);
        float squared = dot(wave.xy, wave.xy), inverse = inversesqrt(squared);
        height += rise;
        crest += rise * squared * inverse;
        slope -= lean * wave.xy;
        sway -= lean * inverse * wave.xy;
    }
    offset = vec3(place.xy, height - sea.x);
    ray = sight(offset);
    beyond = (parallel.w > 0.0 ? parallel.w : length(vec3(place.xy, sea.x))) / close_range;
    swell = vec4(slope, height * sea.y, crest * sea.z);
    drifting = vec3(place.xy - sway, textureLod(noise, gusts.xy + place.xy * gusts.z, 2.0).b);
    air = vec4(weather_sky(0.0), max(haze(length(offset) * per_visibility), place.z));
    marks_uv = vec4(stained.xy + place.xy * stained.z, (shadow_from_offset * vec4(offset, 1.0)).xy * 0.5 + 0.5);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
    if (parallel.w > 0.0) gl_Position.z = 0.0;
}
