version: 1
seed: 2
step: 0.1
world: {size: [12, 8]}
obstacles:
  - {box: [0.2, 2], at: [-2.5, 2]}
  - {polygon: [[4, 2], [5, 2], [4, 3]]}
robots:
  - name: scout
    pose: [-4, 0, 0]
    goal: [-3, 0]
    footprint: "[[0.3, 0.2], [0.3, -0.2], [-0.3, -0.2], [-0.3, 0.2]]"
    lidars:
      - {name: front, pose: [0.3, 0, 0], beams: 5, fov: 1.5, range: 20}
      - {name: rear, pose: [-0.3, 0, 3.14], beams: 3, fov: 1, range: 6}
    imu: {rate: 5}
    controller: straight
  - {name: blind, pose: [-3.5, 2, 0], goal: [0, 2], controller: straight}
visitors:
  - {name: guest, pose: [0, -3, 0], waypoints: [[3, -3]]}
light:
  size: [4, 3]
  origin: [2, 0]
  lights: [{at: [1, 1], intensity: 2, color: red}]
  vehicles:
    - {name: moth, pose: [-1, 0, 0], wiring: love, lamp: {}}
expect:
  - {robot: scout, goal_within: 5}
  - {robot: blind, max_contacts: 0}
