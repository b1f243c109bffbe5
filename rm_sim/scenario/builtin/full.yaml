# All three systems on one clock.
version: 1
orchard: {}
light: {origin: [66, 10], lights: 2, vehicles: 4}
arena: {origin: [62, -12]}
