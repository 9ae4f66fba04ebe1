// Colours here are as they are displayed, which spares a software renderer the conversion.
#include land_air.glsl
#include land_sites.glsl
uniform sampler2D grain;
uniform vec3 under_eye;  // x and y, less whole repeats of the textures; and between them y itself
in vec3 offset;
out vec4 pixel;
#ifdef NEAR
uniform sampler2D shadow;
uniform float shadow_strength;
in vec2 shadow_uv;
#endif
#ifdef SHAPED
uniform sampler2D shading;
uniform vec3 shading_size;  // texels along x and y, and in a metre of x
uniform float fading;  // 1 for the last level, whose shading fades out
in vec3 shading_place;
#endif
#ifdef TERRAIN
uniform vec2 contours;  // the eye's height, and the lines in a metre of height

// Hills have no painted lines to bend, so faint contours show their shape. They fade where they would crowd.
float contour_share(float steepness) {
    float level = (offset.z + contours.x) * contours.y, blur = fwidth(level) + 1e-6;
    float near_line = clamp(1.1 - abs(fract(level + 0.5) - 0.5) / blur, 0.0, 1.0);
    return near_line * clamp(1.5 - 6.0 * blur, 0.0, 1.0) * min(80.0 * steepness, 1.0);
}
#endif
#ifdef KERB
uniform vec3 kerb_line;  // gives the distance past the edge, from an offset's x, y and 1
uniform vec2 kerb_height;  // the eye's height over its foot, and its own

// Its face and its top are painted, and the ground at its foot sees less of the sky.
vec3 with_kerb(vec3 ground, Spot spot) {
    float past = dot(kerb_line, vec3(offset.xy, 1.0)), sharp = 1.0 / (fwidth(past) + 1e-5);
    float rise = (offset.z + kerb_height.x) / kerb_height.y;
    float face = step(abs(past), 0.01) * step(0.02, rise);
    vec3 paint = mix(vec3(0.17), vec3(0.95, 0.8, 0.18), stripes(spot.at.y, 0.8, spot.sharp.y)) * asphalt(spot);
    float foot = clamp(1.0 + past / (2.0 * kerb_height.y), 0.0, 1.0) * step(past, 0.0);
    vec3 top = mix(ground * (1.0 - 0.45 * foot * foot), paint, line(past - 0.125, 0.25, sharp));
    return mix(top, 0.72 * paint, face);
}
#endif

void main() {
    vec2 tiled = under_eye.xz + offset.xy;
    Spot spot;
    spot.at = under_eye.xy + offset.xy;
    vec2 blur = fwidth(offset.xy) + 1e-5;
    spot.sharp = 1.0 / blur;
    spot.steepness = 0.0;
#ifdef DETAIL
    spot.grain = texture(grain, tiled / 4.0).r + 0.6 * texture(grain, tiled.yx / 1.25).r - 0.8;
    spot.patches = texture(grain, tiled / 80.0).g + 0.6 * texture(grain, tiled / 1000.0).g - 0.8;
#else
    // Software can afford one texel, unfiltered: the grain close by, and then the patches until they would glitter.
    float close = 1.0 - 9.0 * (blur.x + blur.y);
    vec2 speck = texelFetch(grain, ivec2(tiled * (close > 0.0 ? 64.0 : 3.2)) & 255, 0).rg - 0.5;
    spot.grain = speck.r * clamp(close, 0.0, 1.0);
    spot.patches = speck.g * clamp(-close, 0.0, 1.0) * clamp(1.0 + 0.01 * close, 0.0, 1.0);
#endif

    vec3 light = vec3(1.0);
#ifdef SHAPED
#ifdef DETAIL
    vec3 texel = texture(shading, clamp(shading_place.xy, vec2(0.5), shading_size.xy - 0.5) / shading_size.xy).rgb;
#else
    // The grain scatters the edges of the texels.
    vec3 texel = texelFetch(shading, ivec2(shading_place.xy + 0.99 * spot.grain), 0).rgb;
#endif
    float seen = clamp(1.35 - 0.12 * blur.x * shading_size.z, 0.0, 1.0) * (1.0 - fading * shading_place.z);
    light += (2.0 * mix(texel.r, texel.g, shading_place.z) - 1.0) * seen;
    spot.steepness = texel.b;
#endif
#ifdef NEAR
    light *= 1.0 - SHADOW_TAKES * (shadow_strength * textureLod(shadow, shadow_uv, 0.0).r);
#endif
    vec3 ground = site(spot);
#ifdef TERRAIN
    ground = mix(ground, vec3(0.86, 0.86, 0.66), 0.38 * contour_share(spot.steepness));
#endif
#ifdef KERB
    ground = with_kerb(ground, spot);
#endif
    pixel = vec4(through_air(ground * light, offset), 1.0);
}
