[[vk::binding(0)]] RWStructuredBuffer<float> results;
[numthreads(4, 1, 1)] [shader("compute")] void main(uint3 id : SV_DispatchThreadID) {
    float x = float(id.x) + 0.5;
    {
        float x = float(id.x) * 100.0;
        results[id.x + 4] = x;
    }
    results[id.x + 8] = x;
    uint left = id.x;
    while (left > 0) {
        left -= 1;
    }
    float sum = float(left);
    [ForceUnroll] for (int pass = 0; pass < 3; pass++) {
        sum += float(pass) + x;
    }
    results[id.x] = sum;
}
