uniform sampler2D noise;
uniform vec2 cloud_drift;
in vec3 ray;
layout(location = 0) out vec4 pixel;
#ifdef OVERCAST
#include weather.glsl
#endif
#ifdef WAVES
layout(location = 1) out float range;
#endif

void main() {
    vec3 d = normalize(ray);
    float rise = max(d.z, 0.0);
    float cloud = textureLod(noise, d.xy * (0.17 / (rise + 0.11)) + cloud_drift, 0.0).b;
    float cover = smoothstep(0.5, 0.78, cloud) * min(rise * 9.0, 0.85);
    vec3 light = mix(sky(rise), vec3(1.0, 0.99, 0.97) * (1.32 - 0.5 * cloud), cover);
    float off_sun = 1.0 - dot(d, SUN);
    light += SUN_LIGHT * (0.003 / (off_sun + 0.012) + 2.0 * step(off_sun, 0.0002)) * min(rise * 5.0, 1.0);
#ifdef OVERCAST
    // A low, ragged deck slides over the fair sky as the wind rises.
    float deck = textureLod(noise, d.xy * (0.085 / (rise + 0.13)) + 1.5 * cloud_drift, 0.0).b;
    float thickness = mix(1.0, 2.35 - 1.9 * deck - 0.75 * cloud, min(rise * 8.0, 1.0));
    float hidden = clamp(overcast * 2.2 + 2.4 * (deck - 0.75) * min(4.0 * overcast, 1.0), 0.0, 1.0);
    light = mix(light, cloudy_sky(rise) * max(thickness, 0.3), mix(overcast, hidden, min(rise * 8.0, 1.0)));
#endif
#ifdef WAVES
    range = 1e9;
#endif
#ifdef MOON
    light = vec3(0.0005, 0.0005, 0.001) + 2.0 * step(off_sun, 0.0002);
#endif
    pixel = vec4(display(light), 1.0);
}
