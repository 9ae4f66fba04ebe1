uniform vec4 ground;  // its plane, as a normal and the eye's height over it
in vec3 offset;
out vec4 pixel;

void main() {
    // What is under the surface still shades the body itself, but casts nothing on the surface.
    pixel = vec4(step(0.0, dot(ground.xyz, offset) + ground.w));
}
