uniform mat4 clip_from_offset;
in vec3 direction;
out vec3 ray;

void main() {
    ray = direction;
    gl_Position = (clip_from_offset * vec4(direction, 0.0)).xyww;
    gl_Position.z *= 0.999999;
}
