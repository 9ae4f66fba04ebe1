#include weather.glsl
uniform mat4 clip_from_offset;
in vec3 place;
in vec2 grain;
in vec3 look;  // density, light and mist
out vec4 sheet;  // the grain, the density and the mist
out vec3 shown;

void main() {
    sheet = vec4(grain, look.xz);
    shown = display(weathered(vec3(0.56, 0.67, 0.76) + vec3(0.62, 0.52, 0.42) * look.y));
    gl_Position = clip_from_offset * vec4(place, 1.0);
}
