uniform sampler2D noise;
uniform vec2 cloud_drift;
in vec3 ray;
out vec4 pixel;

void main() {
    vec3 d = normalize(ray);
    float rise = max(d.z, 0.0);
    float cloud = textureLod(noise, d.xy * (0.17 / (rise + 0.11)) + cloud_drift, 0.0).b;
    float cover = smoothstep(0.5, 0.78, cloud) * min(rise * 9.0, 0.85);
    vec3 light = mix(sky(rise), vec3(1.0, 0.99, 0.97) * (1.32 - 0.5 * cloud), cover);
    float off_sun = 1.0 - dot(d, SUN);
    light += SUN_LIGHT * (0.003 / (off_sun + 0.012) + 2.0 * step(off_sun, 0.0002)) * min(rise * 5.0, 1.0);
    pixel = vec4(display(light), 1.0);
}
