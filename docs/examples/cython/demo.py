from heat import plate

grid = plate(21, 2000, 100.0)
# By symmetry, one hot edge of four gives the centre a quarter of its temperature.
assert abs(grid[10, 10] - 25) < 1e-6 and (grid[:, 0] == 100).all()
print(f"the centre settles at {grid[10, 10]:.3f}")
