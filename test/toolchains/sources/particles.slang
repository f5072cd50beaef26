import forces;

struct Particle
{
    float3 position;
    float mass;
    float3 velocity;
};

RWStructuredBuffer<Particle> particles;

cbuffer Settings
{
    float timeStep;
    float3 wind;
};

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID)
{
    uint index = thread.x;
    Particle particle = particles[index];
    float3 force = drag(particle.velocity, 0.1) + wind;
    for (int step = 0; step < 4; step++)
    {
        particle.velocity += force / particle.mass;
    }
    particles[index].position = particle.position + particle.velocity * timeStep;
}
