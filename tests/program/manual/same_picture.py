"""Prints whether the manual shows what the recipe draws, but for another version's lettering."""

import matplotlib.pyplot as plt

shown, drawn = plt.imread("shown.png"), plt.imread("grid.png")
print(abs(shown - drawn).mean() < 0.02)
