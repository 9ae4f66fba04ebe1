// The light that a solid sends to the eye: for each pixel with DETAIL, and otherwise for each corner.
uniform float per_visibility;
uniform vec3 ground_light;

vec3 shade(vec3 offset, vec3 normal, vec4 material, float sunlit) {
    float range = length(offset);
    vec3 ray = sight(offset);
    float sun = max(dot(normal, SUN), 0.0) * sunlit;
    vec3 ambient = mix(ground_light, vec3(0.33, 0.40, 0.52), 0.5 + 0.5 * normal.z);
    vec3 light = material.rgb * (ambient + SUN_LIGHT * (0.92 * sun));

    float head_on = max(-dot(ray, normal), 0.0);
    vec3 bounce = ray + 2.0 * head_on * normal;
    float grazing = (1.0 - head_on) * (1.0 - head_on);
    float gloss = material.a;
    vec3 mirrored = mix(ground_light, sky(bounce.z), smoothstep(-0.15, 0.1, bounce.z));
    light = mix(light, mirrored, gloss * (0.07 * gloss + 0.45 * grazing * grazing));
    float shine = max(dot(bounce, SUN), 0.0);
    float tightness = 12.0 + 110.0 * gloss * gloss;
    shine /= tightness - (tightness - 1.0) * shine;  // Schlick's stand-in for a power
    light += SUN_LIGHT * (gloss * shine * shine * min(4.0 * sun, 1.0));

    return mix(light, HORIZON, haze(range * per_visibility) * 0.6);
}
