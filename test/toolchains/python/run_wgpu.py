"""Runs each WGSL file given as a compute shader with no label, and prints its results."""

import sys
from pathlib import Path

import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

set_instance_extras(backends=["Vulkan"], flags=["Debug"])
device = wgpu.gpu.request_adapter_sync().request_device_sync()
for path in sys.argv[1:]:
    module = device.create_shader_module(code=Path(path).read_text())
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
    buffer = device.create_buffer(size=32, usage="STORAGE|COPY_SRC")
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, group)
    work.dispatch_workgroups(1)
    work.end()
    device.queue.submit([encoder.finish()])
    print(device.queue.read_buffer(buffer).cast("f").tolist())
