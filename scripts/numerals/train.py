"""Makes the numeral reader's networks again: python -m scripts.numerals.train FOLDER [STEP...]

It needs npm, torch and onnx, and takes about 90 minutes on one core. FOLDER keeps the typefaces and 5 GB of examples.
The steps are `draw`, and then `locate`, `read` and `reread`, which can run side by side.
"""

import math
import random
import sys
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from scripts.numerals import cards, typefaces
from tablekit.vision.numerals import inputs
from tablekit.vision.numerals.inputs import CELL_PX, CROP_PX, NO_NUMERAL, NO_TENS, UPRIGHT, UPSIDE_DOWN, Box

MODELS = Path(inputs.__file__).parent
PARTS, CARDS_A_PART, OVERVIEWS_A_PART = 24, 5000, 2600
SHIFT_PX = (3, 2)  # a crop is stored with this much to spare, and is cut afresh each time
STEPS = {"locate": (5000, 48), "read": (12000, 128), "reread": (12000, 128)}  # and the size of a batch


def draw(folder, part):
    random.seed(part)
    np.random.seed(part)
    overviews, boxes, crops, labels = [], [], [], []
    size_px = tuple(side + 2 * spare for side, spare in zip(CROP_PX, SHIFT_PX, strict=True))

    def crop(box, *label):
        scale = math.exp(random.gauss(0, 0.08))
        crops.append(
            inputs.crop_of(sheet, Box(box.x, box.y, max(6, box.wide * scale), max(10, box.tall * scale)), size_px)
        )
        labels.append(label)

    for count in range(CARDS_A_PART):
        sheet, numerals, others = cards.example(FAMILIES)
        if count < OVERVIEWS_A_PART:
            overviews.append(inputs.overview(sheet))
            boxes.append([*(box for box, *_ in numerals), *[(0, 0, 0, 0)] * 3][:3])
        for box, text, is_turned in numerals:
            crop(box, UPSIDE_DOWN if is_turned else UPRIGHT, int(text[:-1] or NO_TENS), int(text[-1]))
        for box in others[-1:] * cards.chance(0.35 if numerals else 1) + others[:1] * cards.chance(0.1):
            if not any(math.dist(box[:2], own[:2]) < own.tall / 4 and box.tall > own.tall / 2 for own, *_ in numerals):
                crop(box, NO_NUMERAL, 0, 0)
    np.savez(folder / f"{part}.npz", overviews=overviews, boxes=np.float32(boxes), crops=crops, labels=labels)


def layers(*specs):
    """Each is (channels in, channels out, stride, dilation)."""
    return [
        layer
        for before, after, stride, spread in specs
        for layer in (nn.Conv2d(before, after, 3, stride, spread, spread, bias=False), nn.BatchNorm2d(after), nn.ReLU())
    ]


def locator():
    """For each cell: whether a numeral's middle is there, its offset, and the logarithms of its size."""
    body = layers((3, 16, 2, 1), (16, 32, 2, 1), (32, 32, 1, 1), (32, 32, 1, 2), (32, 32, 1, 4), (32, 32, 1, 2))
    net = nn.Sequential(*body, nn.Conv2d(32, 5, 1))
    net[-1].bias.data = torch.tensor([-4.0, 0, 0, 3.5, 3.5])
    return net


def reader():
    body = layers((3, 24, 2, 1), (24, 32, 1, 1), (32, 48, 2, 1), (48, 48, 1, 1), (48, 80, 2, 1), (80, 80, 1, 1))
    return nn.Sequential(*body, nn.Flatten(), nn.Linear(80 * 32, 128), nn.ReLU(), nn.Linear(128, sum(inputs.HEADS)))


def recoloured(pictures):
    batch = torch.from_numpy(inputs.batch_of(pictures))[:, torch.randperm(3)]
    return (batch * torch.randn(len(batch), 1, 1, 1).add(0.6).sign()).contiguous(memory_format=torch.channels_last)


def locator_loss(net, overviews, boxes):
    if cards.chance(0.5):
        overviews, boxes[..., :2] = overviews[:, ::-1, ::-1], np.subtract(inputs.SHEET_PX, 1) - boxes[..., :2]
    said, (x, y, wide, tall) = net(recoloured(overviews)), torch.from_numpy(boxes)[..., None, None].unbind(2)
    ys, xs = ((torch.arange(count) + 0.5) * CELL_PX for count in said.shape[2:])
    dx, dy = torch.broadcast_tensors(x - xs, y - ys[:, None])
    near = torch.exp(-(dx**2 + dy**2) / (2 * (4.5 + 0.05 * tall) ** 2)) * (tall > 0)
    heat, own = near.max(1, keepdim=True)
    sizes = (each.clamp(min=1).log().expand_as(dx) for each in (wide, tall))
    wanted = torch.cat([each.gather(1, own) for each in (dx / CELL_PX, dy / CELL_PX, *sizes)], 1)
    misfit = (said[:, 1:] - wanted).abs() * torch.tensor([1, 1, 2, 3])[:, None, None] * heat**2
    return (functional.binary_cross_entropy_with_logits(said[:, :1], heat, reduction="sum") + misfit.sum()) / len(said)


def reader_loss(net, crops, labels):
    x, y = (random.randint(0, 2 * spare) for spare in SHIFT_PX)
    crops = crops[:, y : y + CROP_PX[1], x : x + CROP_PX[0]].copy()
    is_turned = (np.random.random(len(crops)) < 0.25) != (labels[:, 0] == UPSIDE_DOWN)
    crops[is_turned] = crops[is_turned, ::-1, ::-1]
    labels[:, 0] = np.where(is_turned & (labels[:, 0] != NO_NUMERAL), 1 - labels[:, 0], labels[:, 0])
    labels[labels[:, 0] != UPRIGHT, 1:] = -100  # which the loss ignores
    heads = zip(net(recoloured(crops)).split(inputs.HEADS, 1), torch.from_numpy(labels).T, strict=True)
    return sum(functional.cross_entropy(said, wanted) for said, wanted in heads)


def train(folder, name):
    for seed in (torch.manual_seed, np.random.seed, random.seed):
        seed(int(name == "reread"))
    net, loss_of, keys = (
        (locator(), locator_loss, ("overviews", "boxes"))
        if name == "locate"
        else (reader(), reader_loss, ("crops", "labels"))
    )
    pictures, truth = (np.concatenate([np.load(folder / f"{part}.npz")[key] for part in range(PARTS)]) for key in keys)
    net, (steps, size), losses = net.to(memory_format=torch.channels_last), STEPS[name], []
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for step in range(1, steps + 1):
        chosen = np.random.randint(len(pictures), size=size)
        optimiser.zero_grad()
        (loss := loss_of(net, pictures[chosen], truth[chosen])).backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"{name}: step {step} of {steps}, loss {np.mean(losses[-500:]):.3f}", flush=True)
            one = torch.zeros(2, 3, *pictures.shape[1:3]) if name == "locate" else torch.zeros(2, 3, *CROP_PX[::-1])
            free = {"pictures": {0: "count"}}
            # The oldest that Bookworm's OpenCV reads well.
            options = {"input_names": ["pictures"], "dynamic_axes": free, "opset_version": 11, "dynamo": False}
            torch.onnx.export(net, one, MODELS / f"{name}.onnx", **options)


if __name__ == "__main__":
    place, wanted_steps = Path(sys.argv[1]), sys.argv[2:] or ["draw", *STEPS]
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    if "draw" in wanted_steps:
        FAMILIES = typefaces.training_families(place)
        with Pool() as pool:
            pool.starmap(draw, [(place, part) for part in range(PARTS)], chunksize=1)
    for each in STEPS.keys() & wanted_steps:
        train(place, each)
