version: 1
light: {size: [6, 4], lights: [[2, 0]], vehicles: [{name: moth, pose: [-1, 0, 0]}]}
expect: [{vehicle: moth, light_within: 2}]
