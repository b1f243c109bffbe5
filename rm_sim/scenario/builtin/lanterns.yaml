# Braitenberg vehicles loose among the orchard's people, drawn by lanterns in the lanes.
version: 1
orchard: {visitors: 4, workers: 2}
light:
  size: [100, 100]
  solid: true
  length: 1.2
  width: 1.2
  gain: 60
  max_turn_rate: 0.8
  lights: [[-24, 25], [-8, 0], [8, 30], [24, 10], [-20, -25], [15, -22]]
  vehicles: 10
