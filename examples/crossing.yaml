# A robot crosses a hall while a visitor walks across its way.
version: 1
world: {size: [14, 20]}
robots:
  - name: scout
    pose: [-4, 0, 0]
    goal: [4, 0]
    lidar: {beams: 181, range: 5, fov: 3.1416}
    lockstep: true
visitors:
  - {pose: [0, -4.7, 1.57], waypoints: [[0, 9], [0, -9]]}
expect:
  - {robot: scout, max_collisions: 0, min_distance: 0.45, goal_within: 20}
