struct Particle {
    position: vec3<f32>,
    mass: f32,
    velocity: vec3<f32>,
}

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> time_step: f32;

fn drag(velocity: vec3<f32>, thickness: f32) -> vec3<f32> {
    let speed = sqrt(dot(velocity, velocity));
    return velocity * exp(-thickness * speed);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    var particle = particles[thread.x];
    let force = drag(particle.velocity, 0.1);
    for (var step = 0; step < 4; step++) {
        particle.velocity += force / particle.mass;
    }
    particles[thread.x].position = particle.position + particle.velocity * time_step;
}
