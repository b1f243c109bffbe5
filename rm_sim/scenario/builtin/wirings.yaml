# The six classic vehicles side by side, each in a pen of its own with a light in the middle.
version: 1
light:
  size: [30, 20]
  edges: walls
  shadows: true
  lights: [[-10, 5], [0, 5], [10, 5], [-10, -5], [0, -5], [10, -5]]
  vehicles:
    - {name: alive, wiring: alive, pose: [-14, 4, 0]}
    - {name: fear, wiring: fear, pose: [-1.5, 4.5, 0]}
    - {name: aggression, wiring: aggression, pose: [6, 2, 0]}
    - {name: love, wiring: love, pose: [-14, -8, 0]}
    - {name: explorer, wiring: explorer, pose: [-4, -5.5, 0]}
    - {name: orbit, wiring: orbit, pose: [6, -8, 0]}
obstacles:
  - {box: [30, 0.2], at: [0, 0]}
  - {box: [0.2, 20], at: [-5, 0]}
  - {box: [0.2, 20], at: [5, 0]}
