# The robot and a person reach a door, 1.4 m wide, from opposite sides at about the same time.
version: 1
world: {size: [14, 8]}
obstacles:
  - {box: [0.2, 3.3], at: [0, 2.35]}
  - {box: [0.2, 3.3], at: [0, -2.35]}
robots:
  - name: robot
    pose: [-5, 0, 0]
    goal: [5, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: person
    pose: [5.5, 1, 3.14]
    waypoints: [[1, 0], [-1, 0], [-6, -2.5]]
    loop: false
    start_when: {robot: robot, meet_at: [0, 0]}
vary:
  visitors.person.pose.1: [-1.5, 1.5]
  visitors.person.speed: [1.0, 1.4]
  visitors.person.start_when.lead: [-0.5, 0.5]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
    visitors.person.pose.0: [1, 1, 0.55]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 35}
  - {robot: robot, max_speed: 0.3, within: 0.2}
