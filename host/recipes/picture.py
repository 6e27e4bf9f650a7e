"""picture.py MAZE PICTURE STEPS...: draws a square grid's visits after each number of steps."""

import math
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np

maze, picture, *moments = sys.argv[1:]
figure = plt.figure(figsize=(3 * len(moments), 3.2), layout="constrained")
for panel, steps in enumerate(moments, 1):
    table = subprocess.check_output(["farwalk", "snapshot", maze, "--after", steps], text=True)
    visits = np.loadtxt(table.splitlines(), skiprows=1, usecols=1)
    grid = np.ma.masked_equal(visits, 0).reshape(-1, math.isqrt(visits.size))
    axes = figure.add_subplot(1, len(moments), panel)
    axes.imshow(grid, cmap=plt.get_cmap("plasma", 16), interpolation="nearest")
    axes.set_title(f"{int(steps):,} steps", color="gray", y=-0.1)
    axes.set_axis_off()
figure.savefig(picture, transparent=True, bbox_inches="tight")
