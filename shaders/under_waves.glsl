// What the drawn sea hides. It leaves its range at each pixel, so the waterline is exactly the one on show.
uniform sampler2D sea_range;  // along the eye's axis
uniform vec4 view_rect;  // the view's corner in pixels, and 1 / its size
uniform vec4 forward;  // the eye's axis, and 1 / the hull's radius

// The length of water between the eye and a place, in radii of the hull; negative in the air.
float water_before(vec3 offset) {
    float range = textureLod(sea_range, (gl_FragCoord.xy - view_rect.xy) * view_rect.zw, 0.0).r;
    return (dot(offset, forward.xyz) - range) * forward.w;
}

// Real water would hide a hull within a few metres. Here it never quite does.
vec4 through_waves(vec3 light, vec3 offset) {
    float path = water_before(offset);
    float wet = clamp(0.5 + path * 60.0, 0.0, 1.0);
    float murk = max(path, 0.0) / (max(path, 0.0) + 0.8);
    light *= mix(vec3(1.0), mix(vec3(0.3, 0.66, 0.72), vec3(0.13, 0.54, 0.66), murk), wet);
    float cover = mix(1.0, 0.6 - 0.3 * murk, wet);
    float lip = 0.8 * max(1.0 - abs(path - 0.02) * 22.0, 0.0);  // of foam, along the waterline
    light = mix(light, weathered(vec3(0.85, 0.9, 0.93)), lip);
    cover = mix(cover, 1.0, lip);
    return vec4(display(light) * cover, cover);
}
