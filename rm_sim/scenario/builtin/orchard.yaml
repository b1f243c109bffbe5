version: 1
orchard: {}
