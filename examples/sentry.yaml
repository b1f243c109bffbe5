# Blue is played by sentry_node.py, and the world waits for it on every tick.
version: 1
arena: {red: random, blue: external}
external:
  robot_2: {lockstep: true}
  robot_3: {lockstep: true}
