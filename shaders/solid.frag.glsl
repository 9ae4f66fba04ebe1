uniform vec2 water;  // the eye's height over it, and 1 / the depth at which it hides a hull; 0 on land
in vec3 offset;
out vec4 pixel;
#ifdef TEXTURED
uniform sampler2D skin;
uniform float cutoff;  // a texel with less alpha than this is a hole
in vec2 skin_uv;
#endif

#ifdef DETAIL
#include shading.glsl
in vec3 facing;
in vec4 material;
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
in vec3 corner_light;
#endif

#ifdef WAVES
#include weather.glsl
#include under_waves.glsl
#endif

void main() {
    vec3 coat = vec3(1.0);
#ifdef TEXTURED
    vec4 texel = texture(skin, skin_uv);
    if (texel.a < cutoff) discard;
    coat = texel.rgb * texel.rgb * (0.75 + 0.25 * texel.rgb);  // close to a power of 2.2
#endif
#ifdef DETAIL
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    vec3 light = shade(offset, normal, material * vec4(coat, 1.0), sunlit(normal));
#else
    vec3 light = corner_light * coat;
#endif
#if defined(DRY)
    pixel = vec4(light, 1.0);
#elif defined(WAVES)
    pixel = through_waves(weathered(light), offset);
#else
    float depth = -(water.x + offset.z) * water.y;
    float cover = 1.0;
    if (depth > 0.0) {
        float murk = depth / (depth + 0.6);
        light *= mix(vec3(0.42, 0.78, 0.86), vec3(0.06, 0.42, 0.6), murk);
        cover = 0.66 - 0.48 * murk;
    }
    pixel = vec4(display(light) * cover, cover);
#endif
}
