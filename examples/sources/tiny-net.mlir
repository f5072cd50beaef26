// A small network in TOSA. Each loc(…) becomes a debug name; the positions are those of an imagined tiny_net.py.
!maps = tensor<1x32x32x8xf32>
!one = tensor<1xf32>
func.func @main(%image: tensor<1x32x32x3xf32>) -> tensor<1x1x1x10xf32>
    attributes {tf.entry_function = {inputs = "image", outputs = "scores"}} {
  %zero = "tosa.const"() {values = dense<0.0> : !one} : () -> !one loc("tiny/zero")
  %w0 = "tosa.const"() {values = dense<0.03> : tensor<8x3x3x3xf32>} : () -> tensor<8x3x3x3xf32> loc("tiny/stem/weights")
  %w1 = "tosa.const"() {values = dense<0.01> : tensor<8x3x3x8xf32>} : () -> tensor<8x3x3x8xf32> loc("tiny/block_1/weights_a")
  %w2 = "tosa.const"() {values = dense<0.02> : tensor<8x3x3x8xf32>} : () -> tensor<8x3x3x8xf32> loc("tiny/block_1/weights_b")
  %w3 = "tosa.const"() {values = dense<0.1> : tensor<10x1x1x8xf32>} : () -> tensor<10x1x1x8xf32> loc("tiny/head/weights")

  %0 = tosa.conv2d %image, %w0, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x32x32x3xf32>, tensor<8x3x3x3xf32>, !one, !one, !one) -> !maps
    loc(fused["tiny/stem/Conv2D", "tiny_net.py":8:9])
  %1 = tosa.clamp %0 {min_val = 0.0 : f32, max_val = 6.0 : f32} : (!maps) -> !maps
    loc(fused["tiny/stem/Conv2D", "tiny_net.py":8:9])

  %2 = tosa.conv2d %1, %w1, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (!maps, tensor<8x3x3x8xf32>, !one, !one, !one) -> !maps
    loc(fused["tiny/block_1/Conv2D_a", "tiny_net.py":11:9])
  %3 = tosa.clamp %2 {min_val = 0.0 : f32, max_val = 6.0 : f32} : (!maps) -> !maps
    loc(fused["tiny/block_1/Conv2D_a", "tiny_net.py":11:9])
  %4 = tosa.conv2d %3, %w2, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (!maps, tensor<8x3x3x8xf32>, !one, !one, !one) -> !maps
    loc(fused["tiny/block_1/Conv2D_b", "tiny_net.py":12:9])
  %5 = tosa.add %1, %4 : (!maps, !maps) -> !maps
    loc(fused["tiny/block_1/Add", "tiny_net.py":13:9])

  %6 = tosa.avg_pool2d %5, %zero, %zero
    {acc_type = f32, kernel = array<i64: 32, 32>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (!maps, !one, !one) -> tensor<1x1x1x8xf32>
    loc(fused["tiny/head/Pool", "tiny_net.py":15:9])
  %7 = tosa.conv2d %6, %w3, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x1x1x8xf32>, tensor<10x1x1x8xf32>, !one, !one, !one) -> tensor<1x1x1x10xf32>
    loc(fused["tiny/head/Logits", "tiny_net.py":16:9])
  return %7 : tensor<1x1x1x10xf32>
} loc("tiny")
