in vec3 stain;
out vec4 pixel;

void main() {
    pixel = vec4(stain, 1.0);
}
