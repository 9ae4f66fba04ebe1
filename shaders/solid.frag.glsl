uniform float per_visibility;
uniform vec3 ground_light;
uniform vec2 water;  // the eye's height over it, and 1 / the depth at which it hides a hull; 0 on land
in vec3 offset;
in vec3 facing;
in vec4 material;
out vec4 pixel;

#ifdef DETAIL
uniform sampler2DShadow sun_depth;
uniform mat4 shadow_from_offset;
uniform vec2 shadow_reach;  // a texel's size in metres and in the map

float sunlit(vec3 normal) {
    vec3 place = (shadow_from_offset * vec4(offset + normal * (5.0 * shadow_reach.x), 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(place - 0.5), vec3(0.5)))) return 1.0;
    float lit = 0.0;
    for (int tap = 0; tap < 6; tap++) {
        vec2 spread = vec2(cos(2.4 * tap), sin(2.4 * tap)) * sqrt(tap + 0.5) * 1.3 * shadow_reach.y;
        lit += texture(sun_depth, vec3(place.xy + spread, place.z - 0.001));
    }
    return lit / 6.0;
}
#else
float sunlit(vec3 normal) {
    return 1.0;
}
#endif

void main() {
    float range = length(offset);
    vec3 ray = offset / range;
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    float sun = max(dot(normal, SUN), 0.0) * sunlit(normal);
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

    float depth = -(water.x + offset.z) * water.y;
    float cover = 1.0;
    if (depth > 0.0) {
        float murk = depth / (depth + 0.6);
        light *= mix(vec3(0.42, 0.78, 0.86), vec3(0.06, 0.42, 0.6), murk);
        cover = 0.66 - 0.48 * murk;
    }
    pixel = vec4(display(mix(light, HORIZON, haze(range * per_visibility) * 0.6)) * cover, cover);
}
