"""Saves a small Keras model as a quantised .tflite.

Usage: python export_tflite.py OUT.tflite
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

SHAPE = (8, 8, 3)


def examples() -> Iterator[list[np.ndarray]]:
    random = np.random.default_rng(0)
    for _ in range(4):
        yield [random.random((1, *SHAPE), dtype=np.float32)]


def export(path: Path) -> None:
    tf.keras.utils.set_random_seed(0)
    layers = tf.keras.layers
    image = layers.Input(SHAPE, batch_size=1, name="image")
    stem = layers.Conv2D(4, 3, padding="same", bias_initializer="ones", name="stem")(image)
    stem = layers.ReLU(name="stem_relu")(layers.BatchNormalization(name="stem_norm")(stem))
    body = layers.DepthwiseConv2D(3, padding="same", name="body")(stem)
    pooled = layers.MaxPooling2D(8, name="pool")(layers.Add(name="skip")([stem, body]))
    scores = layers.Dense(2, name="head")(layers.Flatten(name="flatten")(pooled))

    converter = tf.lite.TFLiteConverter.from_keras_model(tf.keras.Model(image, scores, name="net"))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = examples
    converter.inference_input_type = converter.inference_output_type = tf.int8
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    path.write_bytes(converter.convert())


if __name__ == "__main__":
    export(Path(sys.argv[1]))
