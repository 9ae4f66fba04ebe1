// Colours here are as they are displayed, which spares a software renderer the conversion.
#include land_air.glsl
#include land_sites.glsl
uniform sampler2D noise;
uniform sampler2D pattern;
uniform sampler2D shadow;
uniform float shadow_strength;
uniform vec3 under_eye;  // x and y, less whole repeats of the textures; and between them y itself
in vec3 offset;
in vec2 shadow_uv;
out vec4 pixel;
#ifdef SHAPED
uniform sampler2D shading;
uniform bool last;
in vec3 shading_place;
#endif

void main() {
    vec2 tiled = under_eye.xz + offset.xy;
    Spot spot;
    spot.at = under_eye.xy + offset.xy;
    spot.blur = fwidth(offset.xy) + 1e-5;
    spot.grain = texture(pattern, tiled / 4.0).rg - 0.5;
    spot.patches = texture(noise, tiled / 80.0).ba - 0.5;
    spot.steepness = 0.0;
#ifdef DETAIL
    spot.patches.x += 0.7 * (texture(noise, tiled / 1000.0).b - 0.5);
    spot.grain += 0.6 * (texture(pattern, tiled.yx / 1.25).rg - 0.5);
#endif
    float light = 1.0;
#ifdef SHAPED
    vec3 texel = texture(shading, shading_place.xy).rgb;
    // Where a pixel spans several texels they would glitter, and so would the edge of the last level show.
    vec2 spanned = fwidth(shading_place.xy) * vec2(textureSize(shading, 0));
    float seen = clamp(1.35 - 0.12 * max(spanned.x, spanned.y), 0.0, 1.0) * (last ? 1.0 - shading_place.z : 1.0);
    light = mix(1.0, 2.0 * mix(texel.r, texel.g, shading_place.z), seen);
    spot.steepness = texel.b;
#endif
    float shaded = shadow_strength * textureLod(shadow, shadow_uv, 0.0).r;
    pixel = vec4(through_air(site(spot) * light * (1.0 - shaded * SHADOW_TAKES), offset), 1.0);
}
