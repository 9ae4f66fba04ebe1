uniform float per_visibility;

// A colour as it is displayed, seen through the air. Some is always left, so that the horizon shows.
vec3 through_air(vec3 shown, vec3 offset) {
    return mix(shown, vec3(0.77, 0.84, 0.9), 0.8 * haze(length(offset) * per_visibility));
}
