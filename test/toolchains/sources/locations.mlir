// One operator for each kind of MLIR location. No two are of the same type, so the tests find them by type.
!t = tensor<1x8xf32>
func.func @main(%signal: !t loc("signal_arg"), %gain: !t loc("model.py":3:7)) -> (!t, !t)
    attributes {tf.entry_function = {inputs = "signal,gain", outputs = "shaped,floored"}} {
  %bias = "tosa.const"() {values = dense<[[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]]> : !t} : () -> !t loc("net/bias")
  %0 = tosa.abs %signal : (!t) -> !t loc("net/front/Abs")
  %1 = tosa.add %0, %bias : (!t, !t) -> !t loc("model.py":12:5)
  %2 = tosa.sub %1, %gain : (!t, !t) -> !t loc(fused["net/mid/Sub", "model.py":13:9])
  %3 = tosa.tanh %2 : (!t) -> !t loc("net/mid/Tanh"("model.py":14:2))
  %4 = tosa.exp %3 : (!t) -> !t loc(callsite("helper"("lib.py":40:3) at "forward"("model.py":15:4)))
  %5 = tosa.log %4 : (!t) -> !t loc(fused["net/back/Log", fused["net/back/Inner", "model.py":16:1]])
  %6 = tosa.sigmoid %5 : (!t) -> !t loc(unknown)
  %7 = tosa.ceil %6 : (!t) -> !t loc("model.py":18:2 to 19:6)
  %8 = tosa.erf %7 : (!t) -> !t loc(fused<"metadata">["net/back/Erf", callsite("lib.py":41:3 at "model.py":20:4)])
  %9 = tosa.floor %3 : (!t) -> !t
  return %8, %9 : !t, !t
} loc("net")
