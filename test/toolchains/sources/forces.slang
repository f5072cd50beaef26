[ForceInline]
float speedOf(float3 velocity)
{
    return sqrt(dot(velocity, velocity));
}

float3 drag(float3 velocity, float thickness)
{
    float speed = speedOf(velocity);
    return velocity * exp(-thickness * speed);
}
