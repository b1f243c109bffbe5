# The six classic vehicles side by side. Each wraps within its own pen, around its own light.
version: 1
light:
  size: [30, 20]
  edges: walls
  shadows: true
  noise: 0.001
  lights: [[-10, 5], [0, 5], [10, 5], [-10, -5], [0, -5], [10, -5]]
  vehicles:
    - {name: alive, wiring: alive, pose: [-14, 4, 0], pen: {size: [9, 9], at: [-10, 5]}}
    - {name: fear, wiring: fear, pose: [-2, 4.8, 0], pen: {size: [9, 9], at: [0, 5]}}
    - {name: aggression, wiring: aggression, pose: [6, 2, 0], pen: {size: [9, 9], at: [10, 5]}}
    - {name: love, wiring: love, pose: [-14, -8, 0], pen: {size: [9, 9], at: [-10, -5]}}
    - {name: explorer, wiring: explorer, pose: [-4, -5.2, 0], pen: {size: [9, 9], at: [0, -5]}}
    - {name: orbit, wiring: orbit, pose: [7, -7.5, 0], pen: {size: [9, 9], at: [10, -5]}}
obstacles:
  - {box: [30, 0.1], at: [0, 0]}
  - {box: [0.1, 20], at: [-5, 0]}
  - {box: [0.1, 20], at: [5, 0]}
