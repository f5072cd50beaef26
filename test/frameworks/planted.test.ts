// A fresh export of a full-sized model, where the toolchains suite reads small, committed ones.
import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { faultyLayerOf } from "../support/planted.js";
import { python, runFolder } from "../support/toolchains.js";

const path = scratch();

test.each(["resnet18.int8", "resnet18.int8.narrow.layer3.0.conv2", "resnet18.int8.wide.layer1.1.conv1"])(
  "%s",
  (variant) => {
    python("executorch", "export_faults.py", path(""), variant);
    cli(["probe", path(`${variant}.pte`), "-o", path("run"), "--input", path("resnet18.input.npy")]);
    runFolder(path("run"));
    const { rows, first } = cli(["compare", path("run"), path("resnet18.npz"), "--json"]).json();
    expect([first?.layer ?? null, rows.filter(({ sqnr }) => sqnr === null)]).toEqual([faultyLayerOf(variant), []]);
  },
);
