version: 1
light: {lights: 2, vehicles: 4}
