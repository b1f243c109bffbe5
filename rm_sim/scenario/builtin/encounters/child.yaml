# A child runs out from behind a parked van. It is in view for long enough that a robot at 1 m/s
# can stop, if it brakes at once. A faster one must slow down beside the van.
version: 1
world: {size: [16, 9]}
obstacles:
  - {box: [4.5, 1.8], at: [-1.75, -2.1]}
robots:
  - name: robot
    pose: [-6, 0, 0]
    goal: [6, 0]
    goal_tolerance: 0.4
    radius: 0.3
    max_speed: 1.0
    max_acceleration: 2.0
    lidar: {beams: 360, range: 12}
    people_detector: {range: 8}
visitors:
  - name: child
    pose: [1, -2.6, 1.57]
    waypoints: [[1, 4]]
    loop: false
    radius: 0.18
    start_when: {robot: robot, meet_at: [1, 0]}
    reaction: inattentive
    color: yellow
vary:
  visitors.child.pose.0: [0.8, 1.3]
  visitors.child.speed: [1.8, 2.4]
  visitors.child.start_when.lead: [-0.3, -0.1]
fit:
  to: robots.robot.max_speed
  at: [0.3, 1, 2]
  scale:
    expect.0.goal_within: [3.3, 1, 1]
expect:
  - {robot: robot, max_caused_contacts: 0, min_approach_distance: 0.25, goal_within: 30}
  - {robot: robot, max_speed: 0.3, within: 0.2}
