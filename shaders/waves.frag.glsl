// Ripples, whitecaps, foam and rings only shade the surface: its height is the physics' alone.
// In software each texture costs much, so a band of the sea reads only those of CLOSE, FAR and MARKS that show.
uniform vec4 forward;
in vec3 offset;
layout(location = 0) out vec4 pixel;
layout(location = 1) out float range;

#ifndef RANGE
uniform float overcast;
uniform mat4x3 tints;  // deep water, what a thin crest adds to it, bubbles, and the sky well over the horizon
uniform sampler2D chop;  // slopes, crests that break, and streaks along the wind
uniform sampler2D ripples;  // slopes, and the lace of foam
uniform sampler2D stains;  // foam, bubbles and shade
uniform sampler2D shadow;
uniform float shadow_strength;
uniform mat4x3 layers;  // each one's place under the eye, and its repeats a metre
uniform vec4 wind;  // the steepness of chop and of ripples, the crest at which it breaks, and its streaks
uniform vec4 rings;  // their centre, their count at 1 m, and 1 / the radius that the longest have reached
uniform vec2 ring_shape;  // their steepness, and 1 / the radius inside which there are none
in vec3 ray;
in float beyond;
in vec4 swell;
in vec3 drifting;
in vec4 air;
in vec4 marks_uv;

const mat2 ASKEW = mat2(0.96, 0.28, -0.28, 0.96);  // so that no two layers repeat along the same line

// A pixel of a sea seen from low down is a long, thin strip, which one blurred sample would smear.
vec4 layer(sampler2D pattern, vec3 placing, vec2 at) {
    vec2 uv = placing.xy + at * placing.z;
#ifdef DETAIL
    vec2 strip = dFdy(uv) * 0.25;
    vec4 sum = texture(pattern, uv - 1.5 * strip, -2.0) + texture(pattern, uv - 0.5 * strip, -2.0);
    return 0.25 * (sum + texture(pattern, uv + 0.5 * strip, -2.0) + texture(pattern, uv + 1.5 * strip, -2.0)) - 0.5;
#else
    return texture(pattern, uv, -0.8) - 0.5;
#endif
}

vec3 surface() {
    vec2 at = drifting.xy, askew = ASKEW * at;
    vec4 middle = layer(chop, layers[1], at), broad = vec4(0.0), fine = vec4(0.0);
#ifdef FAR
    broad = layer(chop, layers[0], askew + 0.8 * drifting.z / layers[0].z) * clamp(beyond - 1.0, 0.0, 1.0);
#endif
#if defined(DETAIL)
    fine = 0.78 * layer(ripples, layers[2], askew) + 0.62 * (texture(ripples, layers[3].xy + at * layers[3].z, -1.0) - 0.5);
#elif defined(CLOSE)
    fine = layer(ripples, layers[2], askew) * clamp(3.0 - 3.0 * beyond, 0.0, 1.0);
#endif
    float gust = 0.25 + 1.5 * drifting.z;
    vec2 slope = swell.xy + wind.x * (middle.xy + 0.7 * broad.xy) + wind.y * gust * fine.xy;

    vec3 stain = vec3(0.0);
    float lit = 1.0;
#ifdef MARKS
    float inside = clamp(5.0 - 20.0 * dot(marks_uv.xy - 0.5, marks_uv.xy - 0.5), 0.0, 1.0);
    stain = textureLod(stains, marks_uv.xy, 0.0).rgb * inside;
    // Cauchy and Poisson's phase for a disturbance at a point goes as t²/r: long waves lead, short ones follow.
    vec2 outward = offset.xy - rings.xy;
    float inverse = inversesqrt(dot(outward, outward) + 1e-12), reach = 1.0 / inverse;
    float band = clamp(reach * ring_shape.y - 0.7, 0.0, 1.0) * max(1.0 - reach * rings.w, 0.0) * inside;
    float tooth = fract(rings.z * inverse + 0.5 * middle.z) * 2.0 - 1.0;
    slope += outward * (ring_shape.x * band * inverse * (4.0 + 6.0 * middle.w) * tooth * (1.0 - abs(tooth)));
#endif
#ifdef DETAIL
    lit -= shadow_strength * textureLod(shadow, marks_uv.zw, 0.0).r;
#endif

    // At a low angle the far sides of ripples are hidden, so those that are seen lean toward the eye.
    float roughness = 0.04 + 0.09 * (wind.x + wind.y);
    vec3 normal = normalize(vec3(-slope, 1.0));
    float facing = -dot(ray, normal);
    facing = 0.5 * (facing + sqrt(facing * facing + 4.0 * roughness * roughness));
    vec3 bounce = ray + 2.0 * facing * normal;
    float grazing = max(1.0 - facing, 0.0), squared = grazing * grazing;
    float fresnel = 0.025 + squared * (0.09 + 0.85 * squared * grazing);  // Schlick's, widened for that roughness

    // Far off, small crests blur away, and large ones take their share of the whitecaps.
    float crest = 0.92 * middle.z + min(0.3 + 0.2 * beyond, 0.95) * broad.z + 0.11 * swell.w;
    // Light comes through thin crests, and back up from bubbles.
    float thin = clamp(0.42 + 0.17 * swell.z + 0.6 * crest - 0.7 * dot(slope, SUN.xy), 0.0, 1.2);
    vec3 depths = tints[0] + thin * thin * tints[1];
    float breaking = (crest + 0.2 * gust - 0.21 - wind.z) * (3.0 + 3.0 / max(beyond, 1.0));
    float bubbles = min(stain.g + 0.16 * clamp(breaking + 0.5, 0.0, 1.0), 1.0);
    depths = mix(depths, tints[2], bubbles) * (0.6 + 0.4 * lit);
    float low = 1.0 - min(abs(bounce.z), 1.0);
    low *= low * low;
    vec3 light = mix(depths, mix(tints[3], air.rgb, low * low) * (1.0 - stain.b), fresnel);
    float glint = max(dot(normalize(bounce), SUN) - 0.996, 0.0) * 250.0 * (0.9 + fine.w);
    light += SUN_LIGHT * (glint * glint * glint * lit * (1.0 - overcast));

    // Thick foam is nearly solid, and thin foam is only the lace's ridges.
    float streaks = wind.w * clamp(0.35 + 2.4 * middle.w + 1.3 * broad.w + 0.1 * swell.z, 0.0, 1.0);
    float amount = max(clamp(breaking + 0.3, 0.0, 1.1), streaks) + stain.r * (1.0 + 1.6 * middle.w + middle.z);
    float foam = clamp((amount + 0.85 * fine.z - 0.4) * 1.35, 0.0, 1.0);
    foam *= foam * min(amount * 2.5, 1.0);
    vec3 white = vec3(0.42, 0.49, 0.57) + SUN_LIGHT * (0.7 * lit * max(dot(normal, SUN), 0.0));
    return mix(light, white * (1.0 + 0.35 * fine.w - 0.42 * overcast), foam);
}
#endif

void main() {
    range = dot(offset, forward.xyz);
#ifdef RANGE
    pixel = vec4(0.0);
#else
    pixel = vec4(display(mix(surface(), air.rgb, min(air.a, 1.0))), 1.0);
#endif
#ifdef DETAIL
    // With multisampling, a pixel that the horizon crosses may have its middle above it, where all runs wild.
    if (beyond < 0.0) discard;
#endif
}
