RWStructuredBuffer<float> cells;
struct Push { uint last; };
[[vk::push_constant]] ConstantBuffer<Push> push;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float cooled = cells[0] * 0.5;
    cells[push.last] = cooled;
}
