uniform sampler2D noise;
uniform sampler2D pattern;
uniform vec3 coarse;  // each layer's texture: its place under the eye, and its repeats a metre
uniform vec3 fine;
in vec3 offset;
in vec4 air;
in float sunlight;
in vec2 pattern_uv;
in float contrast;
in vec3 haze_light;
out vec4 pixel;
#ifdef NEAR
uniform sampler2D shadow;
uniform float shadow_strength;
in vec2 shadow_uv;
#endif

#ifdef SEA
vec3 surface(float lit) {
    vec2 swell = texture(noise, coarse.xy + offset.xy * coarse.z).rg - 0.5;
    vec2 slope = swell * 0.75;
#ifdef DETAIL
    slope = swell * 0.62 + (texture(noise, fine.xy + offset.yx * fine.z).gr - 0.5) * 0.42;
#endif
    vec3 ray = normalize(offset);
    vec3 normal = vec3(slope, 1.0 - 0.5 * dot(slope, slope));
    float facing = max(-dot(ray, normal), 0.0);
    vec3 bounce = ray + 2.0 * facing * normal;
    // Schlick's Fresnel term, held back at grazing angles, where real waves hide their far sides.
    float grazing = 0.92 * (1.0 - facing);
    float fresnel = 0.02 + 0.9 * grazing * grazing * grazing * grazing * grazing;
    vec3 depths = vec3(0.004, 0.066, 0.125) * (0.55 + 0.45 * lit) + vec3(0.0, 0.06, 0.05) * dot(slope, SUN.xy);
    float glint = max(dot(bounce, SUN) - 0.985, 0.0) * 66.0;
    return mix(depths, sky(abs(bounce.z) + 0.04), fresnel) + SUN_LIGHT * (glint * glint * glint * lit);
}
#else
vec3 surface(float lit) {
    vec3 albedo = texture(pattern, coarse.xy + offset.xy * coarse.z).rgb;
    albedo *= albedo;
    albedo *= 0.82 + 0.36 * texture(noise, fine.xy + offset.xy * fine.z).a;
    return albedo * (SKY_LIGHT + SUN_LIGHT * (sunlight * lit));
}
#endif

void main() {
    float lit = 1.0;
#ifdef NEAR
    lit -= shadow_strength * textureLod(shadow, shadow_uv, 0.0).r;
#endif
#if defined(SEA) || defined(DETAIL)
    pixel = vec4(display(mix(surface(lit), air.rgb, air.a)), 1.0);
#else
    // The corners have worked out the light and the haze.
    vec3 albedo = texture(pattern, pattern_uv).rgb;
    pixel = vec4(albedo * (contrast * mix(vec3(0.52, 0.57, 0.66), vec3(1.0), lit)) + haze_light, 1.0);
#endif
}
