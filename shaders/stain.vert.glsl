// Disturbed water, seen from above.
in vec2 place;  // −1 to 1 across the map
in vec3 amounts;
out vec3 stain;

void main() {
    stain = amounts;
    gl_Position = vec4(place, 0.0, 1.0);
}
