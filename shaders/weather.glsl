// The light over real water, which dims and greys as the wind rises.
uniform float overcast;  // 0 to 1

vec3 cloudy_sky(float rise) {
    float low = 1.0 - clamp(rise, 0.0, 1.0);
    low *= low;
    return mix(vec3(0.17, 0.2, 0.235), vec3(0.37, 0.42, 0.46), low * low * low) * (1.9 - 0.9 * overcast);
}

vec3 weather_sky(float rise) {
    return mix(sky(rise), cloudy_sky(rise), overcast);
}

// What a surface that was lit by the fair sky sends under this one.
vec3 weathered(vec3 light) {
    return mix(light, light * vec3(0.84, 0.87, 0.89) / (1.0 + 0.4 * light.g), overcast);
}
